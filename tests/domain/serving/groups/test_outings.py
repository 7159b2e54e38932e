from datetime import UTC, datetime
from uuid import uuid4

import pytest

from cdgrs.client import Client, Visit
from cdgrs.v1.ranking_pb2 import REASON_KIND_OWN_HISTORY


class Town:
    """Those who go to the pier go on to the island. More go from the inn, or the mill, to the fair."""

    def __init__(self, client):
        self._client, self._prefix = client, uuid4().hex[:8]
        routes = [("pier", "island", 3), ("inn", "fair", 12), ("mill", "fair", 12)]
        visits = [
            self.visit([f"{start}-{n}"], place)
            for start, end, people in routes
            for n in range(people)
            for place in (start, end)
        ]
        visits += [self.visit([user], place) for user in "abcd" for place in ("inn", "mill")]
        client.put_visits("hotels", visits)

    def id(self, name):
        return f"{self._prefix}-{name}"

    def visit(self, members, place="pier", **fields):
        return Visit(member_ids=[self.id(member) for member in members], item_id=self.id(place), **fields)

    def go(self, members, **fields):
        self._client.put_visits("hotels", [self.visit(members, **fields)])

    def island(self, members, **options):
        answer = self._client.recommend(
            "hotels", [self.id(m) for m in members], shortlist_item_ids=[self.id("island")], **options
        )
        return answer.recommendations[0]

    def gain(self, members):
        """Return what the group adds to the island's score, over the mean of its members' own."""
        alone = [self.island([member]).score for member in members]
        return self.island(members, strategy="average").score - sum(alone) / len(alone)


NOTHING = pytest.approx(0, abs=1e-6)


@pytest.fixture(scope="module")
def client(start_module_cluster):
    with Client(start_module_cluster(["hotels"]).address) as client:
        yield client


@pytest.fixture
def town(client):
    return Town(client)


def test_a_group_is_sent_where_others_went_from_the_place_that_it_visited_together(town):
    town.go("ab")
    assert town.gain("ab") > 0.01
    assert REASON_KIND_OWN_HISTORY in [reason.kind for reason in town.island("ab").reasons]


@pytest.mark.parametrize(
    "fields", [{}, {"timestamp": datetime(2024, 5, 17, tzinfo=UTC)}, {"visit_id": "1"}], ids=str
)
def test_strangers_who_visited_one_place_apart_have_no_joint_history(town, fields):
    town.go("ac", **fields)
    town.go("bd", **fields)
    assert (town.gain("ab"), town.gain("cd")) == (NOTHING, NOTHING)
    assert town.gain("ac") > 0.01


def test_strangers_who_each_went_alone_have_no_joint_history(town):
    town.go("a")
    town.go("b")
    assert town.gain("ab") == NOTHING
    assert REASON_KIND_OWN_HISTORY not in [reason.kind for reason in town.island("ab").reasons]


def test_an_outing_of_half_of_the_members_counts_half(town):
    town.go("ab")
    assert town.gain("abcd") == pytest.approx(town.gain("ab") / 2, rel=1e-3)


def test_an_outing_counts_once_it_is_rated_unless_all_disliked_the_place(client, town):
    town.go("ab")
    for ratings, counts in [((5, 3), True), ((5, 1), True), ((1, 1), False)]:
        for member, rating in zip("ab", ratings, strict=True):
            client.rate("hotels", town.id(member), town.id("pier"), rating)
        assert town.gain("ab") > 0.005 if counts else town.gain("ab") == NOTHING


def test_outings_do_not_lead_to_a_place_that_a_member_rated_badly(client, town):
    client.put_visits("hotels", [town.visit(["pier-0"], "cove")])
    town.go("ab")
    for member in "ab":
        client.rate("hotels", town.id(member), town.id("island"), 1)
    members, shortlist = [town.id(member) for member in "ab"], [town.id("island"), town.id("cove")]
    answer = client.recommend("hotels", members, shortlist_item_ids=shortlist, visited="keep")
    assert (answer.recommendations[1].item_id, answer.recommendations[1].score) == (town.id("island"), 0)


def test_a_deleted_outing_is_no_joint_history(client, town):
    town.go("ab")
    town.go("a")
    town.go("b")
    client.delete_visit("hotels", town.visit("ab"))
    assert town.gain("ab") == NOTHING


def test_a_request_that_is_stored_in_parts_keeps_an_outing_whole(client, town):
    crowd = [town.visit([f"other-{n}"], "park") for n in range(2500)]
    client.put_visits("hotels", [town.visit("a", "inn"), *crowd, town.visit("ab", visit_id="1")])
    assert town.gain("ab") > 0.01


def test_an_erased_member_leaves_the_others_their_outing(client, town):
    town.go("abc")
    client.erase_user(town.id("a"))
    town.go("a")
    assert town.gain("ab") == NOTHING
    assert town.gain("bc") > 0.01
