"""The page as it is deployed: with keys and tiles, behind a proxy, and in a second browser."""

import math

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect

from cdgrs.client import Client
from tests.web.neighbours import reverse_proxy, tile_server
from tests.web.sample import MARKET, PEOPLE, plan_once, stalls
from tests.web.tab import PATIENCE_MILLISECONDS, button, ratings

CREDIT = "© <b>Our</b> tiles"
QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


@pytest.fixture(scope="module")
def tiles():
    with tile_server() as server:
        yield server


@pytest.fixture(scope="module")
def deployed(start_module_cluster, tiles):
    env = {
        "CDGRS_READ_KEYS": "reader",
        "CDGRS_ADMIN_KEYS": "owner",
        "CDGRS_TILE_URL": tiles.origin + "/{z}/{x}/{y}.svg",
        "CDGRS_TILE_ATTRIBUTION": CREDIT,
        "CDGRS_DATA_ATTRIBUTION": "Prices from the market's office",
    }
    return start_module_cluster(["stalls"], env=env)


@pytest.fixture(scope="module")
def owner(deployed):
    with Client(deployed.address, key="owner") as client:
        client.put_items("stalls", stalls())
        client.put_profiles(PEOPLE)
        plan_once(client)
        yield client


@pytest.fixture
def proxied(deployed, owner, tool, tmp_path, ports):
    with reverse_proxy(tool("nginx"), tmp_path, ports.reserve(), deployed.http_address) as url:
        yield url


@pytest.fixture
def enter(open_tab, proxied, tiles):
    """Open the page behind the proxy. A request outside its prefix, or the tile server, fails the test."""

    def enter(question, key=None):
        tab = open_tab(url=f"{proxied}#recommend?domain=stalls&{question}", other_origins=[tiles.origin])
        tab.expect_failed_calls(401, 403)
        expect(tab.page.get_by_role("dialog")).to_contain_text("This gateway needs a key.")
        if key:
            tab.type("Key", key)
            expect(tab.cards.first).to_be_visible()
        return tab

    return enter


def test_a_key_is_checked_shown_by_its_scope_kept_in_the_tab_alone_and_forgotten(enter):
    tab = enter("member=vera")
    page = tab.page
    tab.press("Cancel")
    expect(tab.errors).to_have_text("This gateway needs a key.")
    tab.press("Enter a key")
    tab.type("Key", " reader ")
    expect(tab.cards).to_have_count(3)
    expect(tab.errors).to_have_count(0)

    tab.press("Key: read scope")
    tab.type("Key", "mistyped")
    expect(tab.errors).to_have_text("Key: the gateway does not know that key.")
    tab.press("Cancel")
    assert len(tab.reload()) == 3
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert "reader" not in page.url + page.locator("#key").input_value()

    tab.press("Key: read scope")
    tab.press("Forget the key")
    expect(page.get_by_role("dialog")).to_contain_text("This gateway needs a key.")
    expect(tab.cards).to_have_count(0)


def test_a_write_asks_for_a_better_key_and_its_error_goes_with_one(enter, owner, newcomer):
    tab = enter(f"member={newcomer}", "reader")
    button(tab.card("node/2"), "4").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("needs a key with write scope")
    tab.page.keyboard.press("Escape")
    expect(tab.card("node/2").locator(".error")).to_have_text("That needs a key with write scope.")
    button(tab.card("node/3"), "2").click()
    tab.type("Key", "owner")
    tab.toast("a rating of 2")
    expect(tab.errors).to_have_count(0)
    expect(button(tab.page, "Key: admin scope")).to_be_visible()
    assert ratings(owner, "stalls", newcomer) == {"node/3": 2}


def test_the_map_lies_on_the_right_tiles_and_credits_them(enter, tiles, proxied):
    tab = enter("member=vera&any_tags=falafel", "reader")
    page = tab.page
    expect(page.locator("#map .credit")).to_have_text(f"Map: {CREDIT}")
    expect(page.locator("#credits")).to_contain_text("Prices from the market's office")
    zoom = int(page.locator("#map img").first.get_attribute("src").split("/")[-3])
    x = (MARKET[1] + 180) / 360 * 2**zoom
    y = (1 - math.asinh(math.tan(math.radians(MARKET[0]))) / math.pi) / 2 * 2**zoom
    path = f"/{zoom}/{int(x)}/{int(y)}.svg"
    image = page.locator(f"#map img[src$='{path}']")
    expect(image).to_have_js_property("naturalWidth", 256)
    tile, pin = image.bounding_box(), page.locator("#map .pin circle").bounding_box()
    assert pin["x"] + pin["width"] / 2 == pytest.approx(tile["x"] + x % 1 * tile["width"], abs=2)
    assert pin["y"] + pin["height"] / 2 == pytest.approx(tile["y"] + y % 1 * tile["height"], abs=2)
    assert (path, proxied.removesuffix("team/outings/")) in tiles.requests


def test_a_short_run_in_firefox(proxied, owner, tool, ports, tmp_path, newcomer):
    firefox = Marionette(
        port=ports.reserve().rpartition(":")[2],
        app="fxdesktop",
        bin=tool("firefox-esr"),
        headless=True,
        prefs=QUIET_FIREFOX,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
        startup_timeout=300,
    )

    def find(selector):
        return Wait(firefox, PATIENCE_MILLISECONDS / 1000).until(
            lambda _: firefox.find_elements(By.CSS_SELECTOR, selector)
        )[0]

    try:
        firefox.start_session()
        firefox.navigate(f"{proxied}#recommend?domain=stalls&member={newcomer}")
        find("dialog[open] #key").send_keys("owner", Keys.ENTER)
        find("#answer[aria-busy=false] .card")
        find("#person").send_keys("Pen", Keys.ENTER)
        assert find("#answer[aria-busy=false] #members .badge").text == "pays up to 15"
        assert len(firefox.find_elements(By.CSS_SELECTOR, "#map .pin")) == 3
        find("#list [data-control='node/2 ratings 4']").send_keys(Keys.ENTER)
        find("#list [aria-pressed=true]")
        assert ratings(owner, "stalls", newcomer) == {"node/2": 4}

        firefox.refresh()
        find("#people li[title=penny]")
        find("a[data-view=ratings]").click()
        assert find("#rated [aria-pressed=true]").text == "4"
        firefox.navigate(f"{proxied}#plan?domain=stalls&member=vera&plan_start=2031-06-07T11:00")
        assert find("#timeline .times").text == "11:00–12:00"
        find("a[data-view=system]").click()
        assert find("#health:not(:empty)").text == "Every service is answering."
        assert firefox.find_elements(By.CSS_SELECTOR, ".error") == []
    finally:
        firefox.cleanup()
