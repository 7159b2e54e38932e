import pytest

from tests.gateway.town import PEOPLE, ids, refused
from tests.waiting import eventually


def test_answers_are_listed_for_their_users_and_group_newest_first(api, new):
    api.put_group(new("g"), [new("a"), new("b")])
    together, alone = api.recommend("hotels", group_id=new("g")), api.recommend("restaurants", new("a"))
    assert not api.recommend("hotels", new("a"), brief=True).answer_id
    listed = api.list_answers(new("a")).answers
    assert [(each.answer_id, each.domain, each.item_ids) for each in listed] == [
        (answer.answer_id, answer.domain, ids(answer)) for answer in (alone, together)
    ]
    assert api.list_answers(new("a"), page_size=1).answers == listed[:1]
    assert api.list_answers(group_id=new("g")).answers == api.list_answers(new("b")).answers == listed[1:]


def test_feedback_finds_an_answer_that_another_replica_has_just_given(api, other_api):
    for _ in range(3):
        answer = api.recommend("restaurants", PEOPLE[10])
        assert other_api.send_feedback(answer.answer_id, ids(answer)[0], "good").neighbor_count > 0


def test_feedback_moves_trust_counts_once_and_can_be_changed(api):
    def trust():
        return sum(api.get_reputation(PEOPLE[11], PEOPLE).trust)

    answer, before = api.recommend("restaurants", PEOPLE[11]), trust()
    api.send_feedback(answer.answer_id, ids(answer)[0], "good")
    raised = trust()
    assert raised > before
    api.send_feedback(answer.answer_id, ids(answer)[0], "good")
    assert trust() == pytest.approx(raised)
    api.send_feedback(answer.answer_id, ids(answer)[0], "bad")
    assert trust() <= before
    assert len(api.export_user(PEOPLE[11]).feedback) == 1


def test_feedback_reaches_the_next_answers_of_every_replica(api, other_api):
    def scores(client):
        return [
            each.score for each in client.recommend("restaurants", PEOPLE[12], model="paper").recommendations
        ]

    answer, before = api.recommend("restaurants", PEOPLE[12]), scores(api)
    assert scores(other_api) == before
    api.send_feedback(answer.answer_id, ids(answer)[0], "good")
    assert scores(api) != before
    eventually(lambda: scores(other_api) == scores(api), seconds=10)


def test_feedback_must_be_on_an_item_and_from_a_member_of_the_answer(api):
    answer = api.recommend("restaurants", PEOPLE[13])
    with refused("INVALID_ARGUMENT", "^item_id: "):
        api.send_feedback(answer.answer_id, "place-59", "good")
    with refused("INVALID_ARGUMENT", "^user_id: "):
        api.send_feedback(answer.answer_id, ids(answer)[0], "good", user_id=PEOPLE[14])
