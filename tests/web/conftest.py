"""Chromium on the page of a real cluster. Any console error or request to another origin fails the test."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from cdgrs.client import Client
from cdgrs_cli.cluster import LocalCluster
from tests.web.sample import populate
from tests.web.tab import PATIENCE_MILLISECONDS, Tab

QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

expect.set_options(timeout=PATIENCE_MILLISECONDS)


@pytest.fixture(scope="module")
def browser(tool):
    """Playwright holds the thread's event loop while it runs, so it must end before any async test."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=tool("chromium"), args=QUIET_BROWSER)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with LocalCluster(
        tmp_path_factory.mktemp("site"),
        ["restaurants", "hotels", "islands", "stalls"],
        scales={"islands": "0:10"},
        env={"CDGRS_AUTO_REFRESH": "false"},
    ) as cluster:
        with Client(cluster.address) as client:
            populate(client)
        yield cluster


@pytest.fixture(scope="session")
def api(site):
    with Client(site.address) as client:
        yield client


@pytest.fixture
def open_tab(browser):
    tabs = []

    def open_tab(cluster=None, url=None, width=1280, height=900, other_origins=(), **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        tabs.append(Tab(page, url or f"http://{cluster.http_address}/", other_origins))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.page.unroute_all(behavior="ignoreErrors")  # A handler that is under way would fail the next test.
        tab.page.context.close()
    assert [problem for tab in tabs for problem in tab.problems] == []


@pytest.fixture
def tab(open_tab, site):
    tab = open_tab(site)
    tab.item_ids()
    return tab


@pytest.fixture
def newcomer():
    return f"new-{uuid4().hex[:8]}"
