from playwright.sync_api import expect

from cdgrs.client import Client
from tests.web.tab import ratings


def test_an_empty_cluster_says_what_to_do_and_services_that_stop_are_named(open_tab, start_cluster):
    cluster = start_cluster(["wines", "beers"], scales={"wines": "50:100"})
    tab = open_tab(cluster)
    page, warnings = tab.page, tab.page.locator("#warnings")
    expect(page.locator("#empty")).to_contain_text("cdgrs import ratings ratings.csv --domain wines")
    tab.open_view("System")
    expect(page.locator("#refresh-state")).to_have_text("There has been no refresh yet.")
    expect(page.locator("#correlations")).to_contain_text("after the first refresh")

    with Client(cluster.address) as client:
        client.put_ratings("wines", [("ann", "red", 90), ("bob", "white", 70), ("bob", "rosé", 80)])
        client.put_ratings("beers", [("cy", "ale", 4)])
        assert sorted(tab.ask(domain="wines", member="ann")) == ["rosé", "white"]
        tab.card("white").get_by_label("Rating from 50 to 100").fill("87.5")
        page.keyboard.press("Enter")
        tab.toast("a rating of 87.5")
        assert ratings(client, "wines", "ann") == {"red": 90, "white": 87.5}

    tab.expect_failed_calls(503, 504, "net::ERR_")
    cluster.processes["beers"][0].stop()
    tab.open_view("System")
    expect(page.locator("#totals dd").first).to_have_text("4 without beers")
    cluster.processes["aggregator"][0].stop()
    tab.ask(domain="wines", member=["bob", "cy"])
    expect(warnings).to_contain_text("had to do without aggregator")
    expect(warnings).to_contain_text("of cy were there to go on in the services that answered")
    cluster.processes["redis"][0].stop()
    tab.ask(domain="wines", member="ann")
    expect(warnings).to_contain_text("recent changes may be missing")
    tab.open_view("System")
    expect(page.locator("#health")).to_have_text("Not answering: beers, aggregator and redis.")
    cluster.processes["gateway"][0].stop()
    expect(page.locator("#system-error")).to_contain_text("The gateway does not answer")
