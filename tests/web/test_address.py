from playwright.sync_api import expect

from cdgrs_cli.city import GROUP_ID
from tests.web.tab import item_ids


def test_a_reload_and_a_link_bring_back_the_question_and_the_member_who_rates(tab, open_tab):
    tab.press("Remove Asha")
    tab.choose("Domain", "hotels")
    tab.choose("Strategy", "Least misery")
    tab.type("None of these tags", "a&b=c #1?, luxury")
    tab.field("Keep places with missing details").check()
    listed = tab.item_ids()
    tab.choose("Rate as", "Dara")

    assert tab.reload() == listed != []
    for each in (tab, open_tab(url=tab.page.url)):
        assert each.item_ids() == listed
        assert each.chip_ids() == ["ben", "chen", "dara"]
        expect(each.field("None of these tags")).to_have_value("a&b=c #1?, luxury")
        expect(each.field("Keep places with missing details")).to_be_checked()
        expect(each.page.locator("[name=strategy]")).to_have_value("STRATEGY_LEAST_MISERY")
        expect(each.page.get_by_role("combobox", name="Rate as")).to_have_value("dara")


def test_back_undoes_one_change_at_a_time(tab):
    first = tab.item_ids()
    tab.choose("Domain", "hotels")
    hotels = tab.item_ids()
    tab.type("Highest price", "1")
    assert tab.item_ids() == []
    assert tab.back() == hotels
    expect(tab.field("Highest price")).to_have_value("")
    assert tab.back() == first


def test_a_fair_list_keeps_its_order_after_a_visit_to_system_and_after_an_update(tab):
    tab.ask(group=GROUP_ID, strategy="STRATEGY_GFAR")
    tab.press("Show more")
    listed = tab.item_ids()
    assert len(listed) == 20
    tab.open_view("System")
    tab.open_view("Recommend")
    assert tab.item_ids() == listed
    tab.press("Update")
    assert tab.item_ids() == listed


def test_a_link_to_what_no_longer_exists_says_so_at_its_field(tab, api):
    for question, text in [
        ({"group": "gone"}, "Saved group: has been deleted"),
        ({"member": "ben", "domain": "pubs"}, "Domain: there is no “pubs”"),
        ({"member": "ben", "strategy": "coin"}, "Strategy: there is no “coin”"),
    ]:
        tab.ask(**question)
        expect(tab.page.locator("#question .error")).to_contain_text(text)
    tab.choose("Strategy", "Average")
    assert tab.item_ids() == item_ids(api.recommend("restaurants", ["ben"], strategy="average"))
    expect(tab.errors).to_have_count(0)


def test_a_name_without_a_value_lifts_no_needs(tab):
    assert sorted(tab.ask(domain="stalls", member="vera", ignore_needs="")) == ["node/0", "node/1", "node/5"]


def test_a_view_that_is_left_while_it_loads_answers_when_it_is_opened_again(tab):
    page, held = tab.page, []
    page.route("**/ListGroups", lambda route: held.append(route), times=1)
    with page.expect_request("**/ListGroups"):
        page.evaluate("location.hash = 'recommend'")
    tab.open_view("Outcomes")
    expect(page.locator("#outcomes table")).to_be_visible()
    held[0].continue_()
    expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
    tab.open_view("Recommend")
    assert len(tab.item_ids()) == 10
