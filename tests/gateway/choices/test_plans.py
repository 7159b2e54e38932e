from datetime import UTC, datetime

from cdgrs_cli.main import run
from tests.gateway.choices.test_turns import go_out
from tests.gateway.town import refused

DOMAIN = "restaurants"
DAY = {
    "start_time": datetime(2027, 1, 8, tzinfo=UTC),
    "stops": [(DOMAIN, 30), (DOMAIN, 30)],
    "travel_mode": "drive",
    "max_leg_km": 50,
    "keep_unknown": True,
}


def places(plan):
    return sorted(stop.item_id for stop in plan.stops)


def visited(api, user_id):
    return sorted(visit.item_id for visit in api.list_ratings(DOMAIN, user_id).visits)


def test_a_plan_is_chosen_judged_and_counted_apart_from_lists(api, other_api, party, new, monkeypatch):
    _, members = party(0, 1)
    answer = api.plan(members, label=new("day"), **DAY)
    other_api.choose_plan(answer.answer_id, 1)
    assert visited(api, members[0]) == places(answer.plans[0])
    monkeypatch.setenv("CDGRS_ADDRESS", api.address)
    assert [run(["choose", answer.answer_id, number]) for number in ("2", "4")] == [0, 1]
    assert visited(api, members[1]) == places(answer.plans[1])
    saved = api.get_answer(answer.answer_id).answer
    assert (list(map(places, saved.plans)), saved.choice.rank) == (list(map(places, answer.plans)), 2)
    with refused("INVALID_ARGUMENT", "^item_id: "):
        api.choose(answer.answer_id, places(answer.plans[0])[0])

    api.send_feedback(answer.answer_id, places(answer.plans[1])[0], "good")
    api.recommend(DOMAIN, members, label=new("day"))
    plans, lists = sorted(
        api.list_outcomes("label", labels=new("day")).outcomes, key=lambda row: not row.plans
    )
    assert (plans.answer_count, plans.choice_count, plans.mean_rank.value, plans.good_count) == (1, 1, 2, 2)
    assert (lists.answer_count, lists.choice_count) == (1, 0)
    api.delete_choice(answer.answer_id)
    assert visited(api, members[0]) == []


def test_giving_way_in_lists_earns_a_turn_in_a_plan_which_ends_the_wait(api, party):
    group_id, members = party(0, 2, 4, 1)
    for _ in range(2):
        go_out(api, group_id, members[-1])
    answer, plain = (api.plan(group_id=group_id, ignore_turns=off, **DAY) for off in (False, True))
    assert answer.turns.member_id == members[-1]
    assert not plain.HasField("turns")
    assert answer.members[-1].weight > plain.members[-1].weight
    assert members[-1] not in api.choose_plan(answer.answer_id, 1).gave_way_member_ids
    assert members[-1] not in api.plan(group_id=group_id, **DAY).turns.gave_way
    assert [turn.gave_way for turn in api.export_user(members[-1]).turns] == [True, True, False]
