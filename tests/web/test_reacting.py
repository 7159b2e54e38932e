from playwright.sync_api import expect

from cdgrs.v1.recommendation_service_pb2 import VERDICT_BAD
from tests.web.tab import item_ids


def ratings(api, domain, user_id):
    return {each.item_id: each.rating for each in api.list_ratings(domain, user_id).ratings}


def button(card, name):
    return card.get_by_role("button", name=name, exact=True)


def test_rating_as_a_member_changes_the_list_and_can_be_undone(tab, api, newcomer):
    before = tab.ask_as("ben", newcomer)
    tab.choose("Rate and give feedback as", newcomer)
    button(tab.cards.first, "5").click()
    tab.toast("a rating of 5")
    assert ratings(api, "restaurants", newcomer) == {before[0]: 5}
    assert tab.item_ids() == item_ids(api.recommend("restaurants", ["ben", newcomer]))
    assert before[0] not in tab.item_ids()
    expect(tab.page.locator(".movement", has_text="new").first).to_be_visible()

    tab.page.get_by_role("button", name="Undo").click()
    tab.toast("undone")
    assert ratings(api, "restaurants", newcomer) == {}
    assert before[0] in tab.item_ids()


def test_ratings_are_on_the_domains_scale_and_undo_restores_an_earlier_one(tab, api, newcomer):
    api.rate("islands", newcomer, "east", 8)
    tab.choose("Domain", "islands")
    tab.choose("Already rated", "Keep in the list")
    tab.ask_as(newcomer)
    card = tab.page.locator("[data-item=east]")
    expect(card.get_by_role("img", name="8.0 out of 10")).to_be_visible()
    expect(card.get_by_role("group", name="Rate").first.get_by_role("button")).to_have_text(
        [str(value) for value in range(11)]
    )
    button(card, "0").click()
    expect(card.get_by_role("img", name="0.0 out of 10")).to_be_visible()
    tab.page.get_by_role("button", name="Undo").click()
    tab.toast("undone")
    assert ratings(api, "islands", newcomer) == {"east": 8}


def test_the_second_click_of_a_double_click_does_not_rate_the_next_item(tab, api, newcomer):
    first = tab.ask_as(newcomer)[0]
    button(tab.cards.first, "4").click()
    tab.toast("a rating of 4")
    last = tab.item_ids()[-1]
    button(tab.cards.first, "4").dispatch_event("click", {"detail": 2})
    button(tab.cards.last, "2").click()
    tab.toast("a rating of 2")
    assert ratings(api, "restaurants", newcomer) == {first: 4, last: 2}


def test_a_vetoed_item_says_who_marked_it(tab, newcomer):
    tab.choose("Domain", "islands")
    first = tab.ask_as(newcomer)[0]
    button(tab.cards.first, "Bad").click()
    expect(tab.page.locator(".vetoes")).to_have_text([f"Marked as a bad pick by {newcomer}"])
    assert tab.item_ids()[-1] == first
    expect(tab.cards.last.locator(".vetoes")).to_be_visible()


def test_feedback_names_its_own_page_and_a_change_of_mind_replaces_it(tab, api, newcomer):
    tab.ask_as("ben", newcomer)
    tab.choose("Rate and give feedback as", newcomer)
    tab.page.get_by_role("button", name="Show more").click()
    item_id = tab.item_ids()[10]
    card = tab.page.locator(f"[data-item={item_id}]")
    button(card, "Good").click()
    tab.toast("a good pick")
    expect(card.get_by_role("button", pressed=True)).to_have_text("Good")
    tab.choose("Rate and give feedback as", "Ben")
    expect(card.get_by_role("button", pressed=True)).to_have_count(0)

    tab.choose("Rate and give feedback as", newcomer)
    button(card, "Bad").click()
    tab.toast("a bad pick")
    expect(card).to_have_count(0)
    assert len(tab.item_ids()) == 20
    feedback = api.export_user(newcomer).feedback
    assert [(each.item_id, each.verdict) for each in feedback] == [(item_id, VERDICT_BAD)]
    button(tab.page, "Undo").click()
    tab.toast("withdrawn")
    expect(card).to_have_count(1)
    assert not api.export_user(newcomer).feedback


def test_the_keyboard_picks_a_person_rates_and_keeps_its_place(tab, api, newcomer):
    page, keys = tab.page, tab.page.keyboard

    def tab_to(target):
        for _ in range(60):
            keys.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError("Tab does not reach it")

    tab_to(page.get_by_role("button", name="Remove Asha"))
    for _ in range(4):
        keys.press("Enter")
    expect(page.get_by_label("Add a person")).to_be_focused()
    keys.type(newcomer)
    expect(page.get_by_role("option", name=f"Use this id {newcomer}")).to_be_visible()
    keys.press("ArrowDown")
    expect(page.locator("#matches [aria-selected=true]")).to_have_count(1)
    keys.press("Enter")
    first = tab.item_ids()[0]

    good = button(page.locator(f"[data-item={first}]"), "Good")
    tab_to(good)
    keys.press("Enter")
    expect(good).to_have_attribute("aria-pressed", "true")
    expect(good).to_be_focused()

    keys.press("Shift+Tab")
    keys.press("Enter")
    tab.toast("a rating of 5")
    assert first not in tab.item_ids()
    expect(tab.cards.first).to_be_focused()
    assert ratings(api, "restaurants", newcomer) == {first: 5}
