"""Eq. 1 to 8 through the real services, against plain loops."""

import itertools
import random

import grpc
import pytest
from pytest import approx

from cdgrs import context_wire as wire
from cdgrs.client import Client
from cdgrs.user_context import keys_of
from cdgrs.v1.domain_service_pb2 import GetItemStatsRequest, GetNeighborhoodRequest
from cdgrs.v1.domain_service_pb2_grpc import DomainServiceStub
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON
from tests.paper.loops import Paper, pearson

DOMAINS = ("eat", "stay", "go")
USERS = [f"u{n}" for n in range(22)]
ITEMS = [f"i{n}" for n in range(12)]


def random_ratings(seed):
    rng = random.Random(seed)
    generosity = {user: rng.uniform(-1, 1) for user in USERS}
    return {
        domain: {
            user: {
                item: round(min(max(rng.gauss(3 + generosity[user], 1), 1), 5), 1)
                for item in rng.sample(ITEMS, rng.randint(1, 6))
            }
            for user in rng.sample(USERS, 16)
        }
        for domain in DOMAINS
    }


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(DOMAINS)


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        yield client


@pytest.fixture(scope="module", params=[1, 2, 3])
def paper(request, client):
    data = random_ratings(request.param)
    rows = {d: [(u, i, r) for u, rated in data[d].items() for i, r in rated.items()] for d in DOMAINS}
    for domain in DOMAINS:
        client.put_ratings(domain, rows[domain])
    client.refresh()
    yield Paper(data)
    for domain in DOMAINS:
        for user, item, _ in rows[domain]:
            client.delete_rating(domain, user, item)


@pytest.fixture(scope="module")
def ask_eat(cluster):
    with grpc.insecure_channel(cluster.processes["eat"][0].address) as channel:
        stub, key = DomainServiceStub(channel), [("authorization", f"Bearer {cluster.internal_key}")]
        yield lambda method, request: getattr(stub, method)(request, metadata=key)


def test_a_domain_finds_neighbours_by_eq_1_with_the_counts_for_eq_5(paper, ask_eat):
    ratings, keys = paper.data["eat"], keys_of(USERS)
    reply = ask_eat(
        "GetNeighborhood", GetNeighborhoodRequest(user_keys=keys.tobytes(), detail=DETAIL_PEARSON)
    )
    rows, names = wire.read_neighborhoods(reply.neighborhoods), dict(zip(keys.tolist(), USERS, strict=True))
    pairs = [
        (USERS[x], names[y]) for x, y in zip(rows.pearson.owners(), rows.pearson.keys.tolist(), strict=True)
    ]

    expected = {(x, y): s for x in USERS for y in USERS if (s := pearson(ratings, x, y)) > 1e-6}
    assert len(expected) > 10
    assert dict(zip(pairs, rows.pearson.weights, strict=True)) == approx(expected, abs=1e-5)
    assert rows.shared_counts.tolist() == [len(ratings[x].keys() & ratings[y].keys()) for x, y in pairs]
    assert rows.rating_counts.tolist() == [len(ratings.get(user, ())) for user in USERS]


def test_item_stats_hold_count_mean_reputation_and_the_summary_for_eq_3(paper, ask_eat):
    reply = ask_eat("GetItemStats", GetItemStatsRequest(item_ids=ITEMS[:4], summary=True))
    for stats in reply.items:
        given = [rated[stats.item_id] for rated in paper.data["eat"].values() if stats.item_id in rated]
        assert (stats.count, stats.mean) == (len(given), approx(sum(given) / len(given), abs=1e-4))
        assert stats.reputation == approx(paper.item_reputation("eat", stats.item_id), abs=1e-3)
    _, total, count = wire.read_summary(reply.summary)
    assert (total @ total - count) / (count * (count - 1)) == approx(
        paper.correlations["eat", "eat"], abs=1e-6
    )


def test_correlations_follow_eq_3_and_4(paper, client):
    table = {(c.target, c.source): c for c in client.list_correlations().correlations}
    assert {pair: c.correlation for pair, c in table.items()} == approx(paper.correlations, abs=1e-6)
    assert {pair: c.weight for pair, c in table.items()} == approx(
        {p: paper.weight(*p) for p in table}, abs=1e-4
    )


@pytest.mark.parametrize("domain", DOMAINS)
def test_companions_follow_eq_2(paper, client, domain):
    for x in paper.users:
        found = client.find_companions(x, domain=domain, page_size=100).companions
        expected = {y: s for y in paper.users if (s := paper.overall(domain, x, y)) > 1e-7}
        assert {c.user_id: c.similarity for c in found} == approx(expected, abs=1e-4)


def test_trust_and_reputation_follow_eq_5_to_7(paper, client):
    for x in paper.users:
        reply = client.get_reputation(x, paper.users)
        assert reply.reputation.reputation == approx(paper.reputation[x], abs=1e-5)
        assert list(reply.trust) == approx([paper.trust(x, y) for y in paper.users], abs=1e-4)


def test_influence_ranks_by_reputation_in_all_domains_or_in_one(paper, client):
    for domain, expected in (("", paper), ("go", Paper({"go": paper.data["go"]}))):
        ranking = client.list_influential_users(page_size=100, domain=domain).users
        assert {u.user_id: u.reputation for u in ranking} == approx(expected.reputation, abs=1e-5)
        assert [u.reputation for u in ranking] == sorted((u.reputation for u in ranking), reverse=True)


@pytest.mark.parametrize(
    ("options", "loop_options"),
    [
        ({}, {}),
        ({"ignore_influence": True}, {"trust": False}),
        ({"target_domain_only": True}, {"trust": False, "other_domains": False}),
    ],
)
def test_predictions_follow_eq_8(paper, client, options, loop_options):
    users, items = zip(*itertools.product(paper.users, ITEMS), strict=True)
    expected = [
        paper.data["eat"].get(u, {}).get(i) or min(max(paper.predict("eat", u, i, **loop_options)[0], 1), 5)
        for u, i in zip(users, items, strict=True)
    ]
    found = client.predict("eat", users, items, model="paper", **options).predictions
    assert list(found) == approx(expected, abs=1e-3)


def test_a_group_list_is_the_weighted_mean_of_eq_8_with_unvouched_items_last(paper, client):
    for group in itertools.combinations(paper.users[:5], 2):
        weights = dict(zip(group, (1, 3), strict=True))
        answer = client.recommend(
            "eat", group, model="paper", strategy="average", member_weights=weights, page_size=20
        )
        expected = []
        for entry in answer.recommendations:
            (a, by_a), (b, by_b) = (paper.predict("eat", user, entry.item_id) for user in group)
            assert entry.score == approx((a + 3 * b) / 4, abs=1e-3)
            expected.append((by_a or by_b, entry.score))
        assert expected == sorted(expected, reverse=True)
