import pytest
from playwright.sync_api import expect


def ways(tab):
    return tab.page.locator(".ways li")


def test_an_empty_list_names_only_what_empties_it_and_one_press_lifts_that(tab):
    full = tab.ask(domain="stalls", member=["vera", "penny"], no_tags="grill")
    tab.type("Open at", "Saturday 05:00")
    assert tab.item_ids() == []
    expect(ways(tab).locator("p")).to_have_text(["Open at Saturday 05:00"])
    tab.press("Lift this: 2 places")
    assert tab.item_ids() == full
    expect(tab.field("Open at")).to_have_value("")


def test_a_need_is_named_with_its_owner_and_lifting_it_keeps_everyone_elses(tab):
    assert tab.ask(domain="stalls", member=["vera", "penny"], open_at="Saturday 23:00") == []
    expect(ways(tab).locator("p")).to_have_text(["Open at Saturday 23:00", "Penny pays up to 15"])
    ways(tab).last.get_by_role("button").click()
    assert tab.item_ids() == tab.reload() == ["node/5"]
    expect(tab.page.locator("#warnings")).to_contain_text("Lifted for this list: Penny pays up to 15.")
    tab.press("Restore")
    assert tab.item_ids() == []


def test_where_no_one_condition_is_the_cause_the_fewest_are_lifted_and_needs_are_spared(tab):
    question = {"open_at": "Saturday 05:00", "any_tags": "sushi", "max_price": 100}
    assert tab.ask(domain="stalls", member="vera", **question) == []
    expect(ways(tab).locator("p")).to_have_text(["Open at Saturday 05:00", "Any of the tags sushi"])
    tab.press("Lift these: 3 places")
    assert sorted(tab.item_ids()) == ["node/0", "node/1", "node/5"]


def test_visits_are_named_though_another_condition_removed_every_place_first(tab, api, newcomer):
    api.put_ratings(
        "islands", [(newcomer, item_id, 5) for item_id in tab.ask(domain="islands", member=newcomer)]
    )
    assert tab.ask(domain="islands", member=newcomer, any_tags="sushi", max_price=5) == []
    expect(ways(tab).locator("p")).to_contain_text(["sushi", "where you have not been"])


def test_a_lowest_price_above_a_members_budget_names_both(tab):
    assert tab.ask(domain="stalls", member=["vera", "penny"], min_price=20) == []
    expect(ways(tab).locator("p")).to_have_text(["A price of at least 20", "Penny pays up to 15"])


def test_bad_input_is_shown_at_its_field_and_on_the_screen_and_the_list_and_map_stay(open_tab, site):
    tab = open_tab(site, height=500)
    tab.expect_failed_calls(400)
    listed = tab.item_ids()
    for label, text, message in [
        ("Open at", "soon", "Open at: must be a time"),
        ("Near", "the station", "Near: must be one of the suggested places"),
        ("Near", "91, 0", "Near: must be"),
        ("Within km", "2", "Near: is required with “Within km”"),
        ("Highest price", "1,200", "Highest price: must be a number"),
        ("For minutes", "90", "“For minutes”"),
    ]:
        tab.type(label, text)
        expect(tab.errors).to_contain_text(message)
        expect(tab.errors).to_be_in_viewport()
        expect(tab.page.locator("[aria-invalid=true]")).to_have_accessible_description(
            tab.errors.inner_text()
        )
        assert tab.item_ids() == listed
        expect(tab.page.locator("#map")).to_be_visible()
        expect(tab.page.locator("#answer .outdated-note")).to_be_visible()
        tab.type(label, "")
        expect(tab.errors).to_have_count(0)
        expect(tab.page.locator("[aria-invalid=true]")).to_have_count(0)


@pytest.mark.parametrize(
    "from_proxy", ["<h1>Bad Gateway</h1>", '{"error": "no upstream"}'], ids=["HTML", "JSON"]
)
def test_an_outage_is_shown_on_the_screen_and_the_list_follows_the_recovery_by_itself(tab, from_proxy):
    page, listed = tab.page, tab.item_ids()
    tab.expect_failed_calls(502)
    page.clock.install()
    page.route("**/Recommend", lambda route: route.fulfill(status=502, body=from_proxy))
    tab.press("Show more")
    expect(tab.errors).to_have_text("The gateway does not answer.")
    expect(tab.errors).to_be_in_viewport()
    expect(page.get_by_role("button", name="Show more")).to_be_in_viewport()
    page.unroute("**/Recommend")
    page.clock.fast_forward("00:06")
    expect(tab.cards).to_have_count(20)
    assert tab.item_ids()[:10] == listed
    expect(tab.errors).to_have_count(0)
