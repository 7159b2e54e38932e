from concurrent.futures import ThreadPoolExecutor

import pytest

from cdgrs.client import Visit
from cdgrs.v1.choice_service_pb2 import PutChoiceRequest
from tests.gateway.town import PEOPLE, ids, metric, refused

DOMAIN = "restaurants"


def visited(api, user_id):
    return [visit.item_id for visit in api.list_ratings(DOMAIN, user_id).visits]


def trust(api, user_id):
    return sum(api.get_reputation(user_id, PEOPLE).trust)


def test_a_choice_made_at_once_on_another_replica_is_one_joint_visit(api, other_api, party):
    group_id, members = party(0, 2)
    answer = api.recommend(DOMAIN, group_id=group_id)
    for _ in range(2):
        chosen = other_api.choose(answer.answer_id, ids(answer)[2])
    assert (chosen.choice.rank, chosen.member_ids) == (3, members)
    visits = [v for part in api.export_visits(DOMAIN) for v in part.visits if members[0] in v.member_ids]
    assert [(visit.item_id, visit.member_ids) for visit in visits] == [(ids(answer)[2], members)]
    assert api.get_answer(answer.answer_id).answer.choice == chosen.choice
    assert api.list_answers(members[1]).answers[0].choice == chosen.choice
    assert ids(answer)[2] not in ids(api.recommend(DOMAIN, members))


def test_a_choice_credits_neighbours_once_and_is_no_verdict(api):
    member = PEOPLE[16]
    answer, before = api.recommend(DOMAIN, member), trust(api, member)
    api.choose(answer.answer_id, ids(answer)[0])
    raised = trust(api, member)
    assert raised > before
    api.choose(answer.answer_id, ids(answer)[0])
    assert trust(api, member) == pytest.approx(raised)
    assert not api.list_feedback(member).verdicts
    api.send_feedback(answer.answer_id, ids(answer)[0], "bad")
    assert trust(api, member) <= before
    api.withdraw_feedback(DOMAIN, ids(answer)[0], member)
    assert trust(api, member) == pytest.approx(raised)
    api.delete_choice(answer.answer_id)
    assert trust(api, member) == pytest.approx(before)


def test_undoing_leaves_the_visits_and_verdicts_that_were_there(api, other_api, party):
    group_id, members = party(0, 1)
    answer = api.recommend(DOMAIN, group_id=group_id)
    item = ids(answer)[0]
    api.visit(DOMAIN, members, item)
    api.send_feedback(answer.answer_id, item, "good", user_id=members[0])
    api.send_feedback(answer.answer_id, item, "bad", user_id=members[1])
    before = [api.export_user(member) for member in members]
    api.choose(answer.answer_id, item)
    assert visited(api, members[0]) == [item, item]
    assert [each.item_id for each in api.export_user(members[1]).credited] == [item]
    assert [other_api.delete_choice(answer.answer_id).deleted for _ in range(2)] == [True, False]
    assert [api.export_user(member) for member in members] == before
    api.delete_visit(DOMAIN, Visit(member_ids=members, item_id=item))


def test_a_later_choice_replaces_the_earlier_from_any_page(api, other_api, party):
    _, members = party(0, 2)
    first = api.recommend(DOMAIN, members, page_size=3)
    second = other_api.recommend(DOMAIN, members, page_size=3, page_token=first.next_page_token)
    api.choose(first.answer_id, ids(first)[0])
    assert api.choose(second.answer_id, ids(second)[1]).choice.rank == 5
    assert visited(api, members[0]) == [ids(second)[1]]
    assert [each.item_id for each in api.export_user(members[0]).credited] == [ids(second)[1]]
    assert not api.get_answer(first.answer_id).answer.HasField("choice")
    assert api.delete_choice(first.answer_id).deleted
    assert visited(api, members[0]) == []


def test_a_late_repeat_of_a_request_does_not_bring_its_choice_back(api, party, new):
    _, members = party(0)
    answer = api.recommend(DOMAIN, members)
    request = PutChoiceRequest(answer_id=answer.answer_id, item_id=ids(answer)[0], request_id=new("once"))
    api.stubs.choice.PutChoice(request)
    api.choose(answer.answer_id, ids(answer)[1])
    assert api.stubs.choice.PutChoice(request).choice.rank == 2
    assert visited(api, members[0]) == [ids(answer)[1]]


def test_choices_at_the_same_time_leave_only_the_one_that_stands(api, other_api, party):
    group_id, members = party(0, 1)
    answer = api.recommend(DOMAIN, group_id=group_id)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: (api, other_api)[n % 2].choose(answer.answer_id, ids(answer)[n]), range(6)))
    (chosen,) = api.get_answer(answer.answer_id).answer.choice.items
    for member in members:
        assert visited(api, member) == [chosen.item_id]
        assert [each.item_id for each in api.export_user(member).credited] == [chosen.item_id]


def test_choices_are_in_the_metrics(town, api, party):
    gateway, name = town.processes["gateway"][0], 'cdgrs_choices_total{change="made"'
    answer, before = api.recommend(DOMAIN, party(0)[1]), metric(gateway, name)
    for _ in range(2):
        api.choose(answer.answer_id, ids(answer)[0])
    assert metric(gateway, name) == before + 1


def test_what_is_not_in_the_answer_cannot_be_chosen(api):
    answer = api.recommend(DOMAIN, PEOPLE[13])
    with refused("INVALID_ARGUMENT", "^item_id: "):
        api.choose(answer.answer_id, "place-59")
    with refused("INVALID_ARGUMENT", "^plan_number: "):
        api.choose_plan(answer.answer_id, 1)
    with refused("NOT_FOUND", "^answer_id: "):
        api.choose("0" * 28, ids(answer)[0])
