"""What declared trust does to answers, in a cluster of one domain."""

import random

import pytest

from cdgrs.client import Client
from cdgrs.v1.ranking_pb2 import BASIS_FRIENDS
from tests.aggregator.refreshing import TASTES, fill, listed
from tests.waiting import eventually

USERS = range(120)


def of_taste(taste, count=5):
    return [f"u{taste + TASTES * n}" for n in range(count)]


def tastes_listed(client, user_id):
    return [int(item[len("eat")]) for item, _ in listed(client, "eat", user_id, page_size=5)]


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster(["eat"], replicas={"gateway": 2})


@pytest.fixture(scope="module", params=["before a refresh", "after one"])
def api(request, own):
    with Client(own.processes["gateway"][0].address) as client:
        if request.param == "before a refresh":
            fill(client, "eat", USERS)
        else:
            rng = random.Random(0)
            pairs = [(f"u{n}", other) for n in USERS for other in rng.sample(of_taste(n % TASTES, 30), 3)]
            client.put_trust(pair for pair in pairs if pair[0] != pair[1])
            client.refresh()
        yield client


@pytest.fixture
def newcomer(request):
    return request.node.name


def test_a_newcomer_gets_their_friends_taste_at_once_and_loses_it_with_them(own, api, newcomer):
    with Client(own.processes["gateway"][1].address) as other:
        strangers = listed(other, "eat", newcomer)
        for taste in (1, 2):
            api.put_trust((newcomer, friend) for friend in of_taste(taste))
            answer = other.recommend("eat", newcomer)
            assert not answer.unknown_member_ids and BASIS_FRIENDS in answer.members[0].bases
            assert tastes_listed(other, newcomer) == [taste] * 5
            for friend in of_taste(taste):
                api.delete_trust(newcomer, friend)
            assert listed(other, "eat", newcomer) == strangers


def test_followers_count_too(api, newcomer):
    api.put_trust((follower, newcomer) for follower in of_taste(3, 8))
    assert tastes_listed(api, newcomer) == [3] * 5


@pytest.mark.parametrize("options", [{"ignore_influence": True}, {"model": "paper"}], ids=str)
def test_it_can_be_switched_off_and_the_paper_never_sees_it(api, newcomer, options):
    def answer():
        found = api.recommend("eat", [newcomer, "u50"], **options)
        return found.recommendations, found.members

    before = answer()
    api.put_trust([(newcomer, friend) for friend in [*of_taste(1), "u50"]], mutual=True)
    assert answer() == before


def test_a_member_whom_the_others_trust_has_more_say(api, newcomer):
    group = [f"{newcomer}{n}" for n in range(3)]
    api.put_trust([(group[0], group[2]), (group[1], group[2])])
    first, second, trusted = (member.weight for member in api.recommend("eat", group).members)
    assert first == second < trusted


def test_an_answer_names_no_friend_and_cites_none_who_could_be_told_apart(api, newcomer):
    api.put_trust([(newcomer, "u101"), (newcomer, "u105")])
    answer = api.recommend("eat", newcomer)
    assert tastes_listed(api, newcomer)[0] == 1
    assert "u101" not in str(answer) and "u105" not in str(answer)
    assert "TRUSTED_USERS" not in str(answer)


def test_a_change_of_trust_alone_starts_a_refresh(start_cluster):
    cluster = start_cluster(["eat"], env={"CDGRS_AUTO_REFRESH": "true"})
    with Client(cluster.address) as client:
        client.put_trust([("ann", "ben")])
        eventually(lambda: client.list_influential_users().users, seconds=60)
