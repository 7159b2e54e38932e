import pytest

from tests.gateway.town import ids

DOMAIN = "restaurants"


def weights(answer):
    return [member.weight for member in answer.members]


def go_out(api, group_id, member_id):
    """Choose a place that is nowhere near one member's favourites."""
    answer = api.recommend(DOMAIN, group_id=group_id, page_size=100)
    own = ids(api.recommend(DOMAIN, member_id, page_size=100))
    item = next(item for item in ids(answer) if own.index(item) >= len(own) // 2)
    assert member_id in api.choose(answer.answer_id, item).gave_way_member_ids
    return answer.answer_id


@pytest.mark.parametrize("likes", [(0, 2, 4, 1), (3, 5, 7, 6), (8, 10, 12, 9)])
def test_one_with_the_opposite_taste_of_three_gets_a_favourite_twice_in_ten_outings(api, party, likes):
    group_id, members = party(*likes)
    had = 0
    for _ in range(10):
        answer = api.recommend(DOMAIN, group_id=group_id)
        assert 0.5 / 4 - 1e-9 <= min(weights(answer)) <= max(weights(answer)) <= 1.5 / 4 + 1e-9
        had += ids(answer)[0] in ids(api.recommend(DOMAIN, members[-1]))
        api.choose(answer.answer_id, ids(answer)[0])
    assert had >= 2


def test_giving_way_brings_more_say_and_then_a_turn_on_every_replica(api, other_api, party):
    group_id, members = party(0, 2, 4, 1)
    fourth, first = members[-1], api.recommend(DOMAIN, group_id=group_id)
    assert not first.HasField("turns")
    go_out(api, group_id, fourth)
    answer = other_api.recommend(DOMAIN, group_id=group_id)
    assert weights(answer)[-1] > weights(first)[-1]
    assert (answer.turns.gave_way[fourth], answer.turns.member_id) == (1, "")
    assert fourth in answer.turns.text

    latest = go_out(api, group_id, fourth)
    api.put_group(group_id, members, name="Renamed")
    answer = other_api.recommend(DOMAIN, group_id=group_id, page_size=4)
    assert answer.turns.member_id == fourth
    assert ids(answer)[0] in ids(api.recommend(DOMAIN, fourth, page_size=20))
    rest = api.recommend(DOMAIN, group_id=group_id, page_size=4, page_token=answer.next_page_token)
    assert ids(answer) + ids(rest) == ids(api.recommend(DOMAIN, group_id=group_id, page_size=8))
    assert not rest.turns.member_id

    api.delete_choice(latest)
    assert other_api.recommend(DOMAIN, group_id=group_id).turns.gave_way[fourth] == 1


@pytest.mark.parametrize(
    "options", [{"ignore_turns": True}, {"ignore_influence": True}, {"strategy": "average"}], ids=str
)
def test_a_request_can_do_without_turns(api, party, options):
    group_id, members = party(0, 2, 1)
    for _ in range(2):
        go_out(api, group_id, members[-1])
    saved, listed = (
        api.recommend(DOMAIN, group_id=group_id, **options),
        api.recommend(DOMAIN, members, **options),
    )
    assert not saved.HasField("turns")
    assert (ids(saved), weights(saved)) == (ids(listed), weights(listed))


def test_a_turn_breaks_no_veto(api, party):
    group_id, members = party(0, 2, 1)
    for _ in range(2):
        go_out(api, group_id, members[-1])
    answer = api.recommend(DOMAIN, group_id=group_id)
    api.send_feedback(answer.answer_id, ids(answer)[0], "bad", user_id=members[0])
    again = api.recommend(DOMAIN, group_id=group_id)
    assert again.turns.member_id == answer.turns.member_id != ""
    assert ids(answer)[0] not in ids(again)


def test_turns_go_with_their_group(api, party):
    group_id, members = party(0, 2, 1)
    answer_id = go_out(api, group_id, members[-1])
    (turn,) = api.export_user(members[-1]).turns
    assert (turn.group_id, turn.answer_id, turn.gave_way) == (group_id, answer_id, True)
    later = api.recommend(DOMAIN, group_id=group_id)
    api.delete_group(group_id)
    api.choose(later.answer_id, ids(later)[0])
    assert not api.export_user(members[-1]).turns
    api.put_group(group_id, members)
    assert not api.recommend(DOMAIN, group_id=group_id).HasField("turns")


def test_a_guests_choice_and_turn_go_to_their_account(api, party, new):
    group_id, members = party(0, 2, 1)
    answer_id, account = go_out(api, group_id, members[-1]), new("account")
    api.merge_user(members[-1], account)
    members[-1] = account
    assert api.recommend(DOMAIN, group_id=group_id).turns.gave_way[account] == 1
    export = api.export_user(account)
    assert len(export.credited) == len(export.turns) == len(api.list_ratings(DOMAIN, account).visits) == 1
    api.delete_choice(answer_id)
    export = api.export_user(account)
    assert not (export.credited or export.turns or api.list_ratings(DOMAIN, account).visits)


def test_an_account_that_went_out_beside_its_guest_keeps_its_own_turns_and_favourites(api, party):
    group_id, (guest, _, account) = party(0, 2, 1)
    answer = api.recommend(DOMAIN, group_id=group_id, page_size=100)

    def gave_way(item):
        return set(api.choose(answer.answer_id, item).gave_way_member_ids) & {account, guest}

    item = next(item for item in reversed(ids(answer)) if len(gave_way(item)) == 1)
    own = gave_way(item) - {guest}
    api.merge_user(guest, account)
    assert [turn.gave_way for turn in api.export_user(account).turns] == [bool(own)]
    assert not api.export_user(guest).turns
    assert len(api.list_ratings(DOMAIN, account).visits) == 1
    assert gave_way(item) == own
