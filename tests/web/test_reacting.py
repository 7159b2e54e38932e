from datetime import UTC, datetime

from playwright.sync_api import expect

from cdgrs.v1.recommendation_service_pb2 import VERDICT_BAD, VERDICT_GOOD
from tests.web.tab import button, item_ids, ratings

LONG_AGO = datetime(2020, 5, 17, 12, tzinfo=UTC)


def pressed(card):
    return card.get_by_role("button", pressed=True)


def verdicts(api, user_id):
    return {each.item_id: each.verdict for each in api.export_user(user_id).feedback}


def test_a_card_stays_and_shows_what_is_stored_until_the_list_is_updated(tab, api, newcomer):
    members = [newcomer, f"{newcomer}-b"]
    listed = tab.ask(member=members)
    card = tab.cards.first
    card.scroll_into_view_if_needed()
    where = button(card, "4").bounding_box()
    button(card, "2").click()
    tab.toast("a rating of 2")
    assert button(card, "4").bounding_box() == where
    button(card, "4").click()
    expect(pressed(card)).to_have_text(["4"])

    tab.choose("Rate as", members[1])
    expect(pressed(card)).to_have_count(0)
    button(card, "5").click()
    expect(card.locator(".said")).to_have_text(f"{members[0]}: a rating of 4 · {members[1]}: a rating of 5")
    assert tab.item_ids() == listed
    assert [ratings(api, "restaurants", each) for each in members] == [{listed[0]: 4}, {listed[0]: 5}]

    tab.press("Update the list")
    assert tab.item_ids() == item_ids(api.recommend("restaurants", members))
    assert listed[0] not in tab.item_ids()
    expect(tab.page.locator(".movement", has_text="new").first).to_be_visible()


def test_undo_after_a_double_press_leaves_no_rating(tab, api, newcomer):
    tab.ask(member=newcomer)
    button(tab.cards.first, "4").dblclick()
    tab.toast("a rating of 4")
    tab.press("Undo")
    tab.toast("undone")
    assert ratings(api, "restaurants", newcomer) == {}
    expect(pressed(tab.cards.first)).to_have_count(0)


def test_ratings_are_on_the_domains_scale_and_undo_restores_an_earlier_one_with_its_date(tab, api, newcomer):
    api.rate("islands", newcomer, "east", 8, timestamp=LONG_AGO)
    before = api.list_ratings("islands", newcomer)
    tab.ask(domain="islands", member=newcomer, visited="VISITED_KEEP")
    card = tab.card("east")
    expect(card.get_by_role("img", name="8.0 out of 10")).to_be_visible()
    expect(card.get_by_role("group", name="Rate").get_by_role("button")).to_have_text(
        [*map(str, range(11)), "×"]
    )
    expect(pressed(card)).to_have_text(["8"])
    button(card, "0").click()
    tab.toast("a rating of 0")
    assert ratings(api, "islands", newcomer) == {"east": 0}
    tab.press("Undo")
    tab.toast("undone")
    assert api.list_ratings("islands", newcomer) == before


def test_after_a_reload_ratings_and_verdicts_can_be_changed_and_taken_back(tab, api, newcomer):
    rated, vetoed, *_ = tab.ask(member=newcomer)
    button(tab.card(rated), "2").click()
    button(tab.card(vetoed), "Bad").click()
    tab.toast("a bad pick")
    assert not {rated, vetoed} & set(tab.reload())

    tab.open_view("Ratings")
    assert tab.item_ids() == [vetoed, rated]
    expect(pressed(tab.cards)).to_have_text(["Bad", "2"])
    button(tab.card(rated), "5").click()
    button(tab.card(rated), "Bad").click()
    button(tab.card(vetoed), "Good").click()
    expect(pressed(tab.cards)).to_have_text(["Good", "5", "Bad"])
    assert ratings(api, "restaurants", newcomer) == {rated: 5}
    assert verdicts(api, newcomer) == {rated: VERDICT_BAD, vetoed: VERDICT_GOOD}

    for item_id, noun in ((rated, "rating"), (rated, "verdict"), (vetoed, "verdict")):
        button(tab.card(item_id), f"Take back the {noun}").click()
    expect(pressed(tab.cards)).to_have_count(0)
    assert ratings(api, "restaurants", newcomer) == verdicts(api, newcomer) == {}


def test_a_place_is_found_by_name_to_be_rated(tab, api, newcomer):
    assert tab.ask("ratings", domain="stalls", member=newcomer) == []
    tab.type("Find a place to rate", "fish hat")
    button(tab.card("node/4"), "3").click()
    tab.toast("a rating of 3")
    assert ratings(api, "stalls", newcomer) == {"node/4": 3}


def test_a_vetoed_item_goes_last_and_says_who_marked_it(tab, newcomer):
    first = tab.ask(domain="islands", member=newcomer)[0]
    button(tab.cards.first, "Bad").click()
    tab.press("Update the list")
    assert tab.item_ids()[-1] == first
    expect(tab.cards.last.locator(".vetoes")).to_have_text(f"Marked as a bad pick by {newcomer}")
    expect(pressed(tab.cards.last)).to_have_text(["Bad"])


def test_feedback_names_its_own_page_and_undo_restores_the_verdict_before(tab, api, newcomer):
    tab.ask(member=["ben", newcomer], **{"as": newcomer})
    tab.press("Show more")
    item_id = tab.item_ids()[10]
    button(tab.card(item_id), "Good").click()
    button(tab.card(item_id), "Bad").click()
    tab.toast("a bad pick")
    assert verdicts(api, newcomer) == {item_id: VERDICT_BAD}
    tab.press("Undo")
    tab.toast("undone")
    (feedback,) = api.export_user(newcomer).feedback
    second_page = api.list_answers(user_id=newcomer).answers[0]
    assert (feedback.verdict, feedback.answer_id) == (VERDICT_GOOD, second_page.answer_id)
