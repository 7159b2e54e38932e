from playwright.sync_api import expect

from cdgrs.v1.recommendation_service_pb2 import RecommendRequest
from cdgrs_cli.city import GROUP_ID
from tests.web.tab import button


def visits(api, domain, user_id):
    return [each.item_id for each in api.list_ratings(domain, user_id).visits]


def test_we_went_here_stores_one_joint_visit_which_can_be_changed_and_taken_back_later(tab, api, newcomer):
    members = [newcomer, f"{newcomer}-b"]
    first, second, *_ = tab.ask(member=members)
    button(tab.card(first), "We went here").dblclick()
    tab.toast("Noted")
    assert [visits(api, "restaurants", each) for each in members] == [[first], [first]]

    button(tab.card(second), "We went here").click()
    expect(tab.card(second).get_by_role("button", pressed=True)).to_have_text("We went here")
    expect(tab.card(first).get_by_role("button", pressed=True)).to_have_count(0)
    assert visits(api, "restaurants", newcomer) == [second]
    tab.press("Undo")
    tab.toast("undone")
    assert visits(api, "restaurants", newcomer) == [first]

    tab.reload()
    tab.open_view("Ratings")
    assert tab.item_ids() == [first]
    tab.press("Take back the visit")
    tab.toast("taken back")
    assert [visits(api, "restaurants", each) for each in members] == [[], []]


def test_outcomes_show_answers_and_choices_with_their_intervals(tab, api, newcomer):
    request = RecommendRequest(domain="stalls", member_ids=[newcomer], label=newcomer)
    answers = [api.stubs.recommendation.Recommend(request) for _ in range(4)]
    api.choose(answers[0].answer_id, answers[0].recommendations[2].item_id)
    (outcome,) = api.list_outcomes(group_by=["label"], labels=[newcomer]).outcomes
    share = outcome.choice_share
    tab.open_view("Outcomes")
    expect(tab.page.get_by_role("row", name=newcomer).get_by_role("cell")).to_contain_text(
        ["Lists", "4", f"25% {share.low:.0%} to {share.high:.0%}", "3 too few to tell", "0", "0"]
    )
    tab.choose("Compare by", "Strategy")
    tab.page.reload()
    expect(tab.page.get_by_role("rowheader", name="Weighted by influence")).to_be_visible()


def test_a_list_says_whose_turn_it_is_by_name_also_after_more_pages(tab):
    def with_turns(route):
        route.fulfill(json=route.fetch().json() | {"turns": {"gaveWay": {"dara": 2}, "memberId": "dara"}})

    tab.page.route("**/Recommend", with_turns, times=1)
    tab.ask(group=GROUP_ID, ignore_needs="on")
    tab.press("Show more")
    assert len(tab.item_ids()) == 20
    expect(tab.page.locator("#warnings p")).to_contain_text(["Dara gave way lately", "the turn of Dara"])
