"""Every reason that a cluster shows is borne out by what was stored."""

import random
from functools import cache
from itertools import product
from types import SimpleNamespace

import pytest

from cdgrs.client import Client, Item, Position
from cdgrs.v1.ranking_pb2 import ReasonKind
from cdgrs_domain.models.table import MODELS
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from tests.domain.serving.reasons.audit import SENTENCES, Audit, kind_of
from tests.domain.serving.reasons.town import DOMAINS, Town


@pytest.fixture(scope="module")
def client(start_module_cluster):
    with Client(start_module_cluster([*DOMAINS, "shops", "fresh"]).address) as client:
        yield client


def audits(client, town, rng):
    @cache
    def trusted(user):
        weights = client.get_reputation(user, town.users).trust
        return {other for other, weight in zip(town.users, weights, strict=True) if weight > 0}

    for model, strategy in [*product(MODELS, STRATEGIES), *[("blend", "influence")] * 25]:
        members = rng.choice(
            [rng.sample(town.users, size) for size in (1, 1, 2, 4)] + [rng.choice(town.parties)]
        )
        visited = rng.choice(["keep", "drop_if_any"])
        answer = client.recommend(
            "eat", members, model=model, strategy=strategy, visited=visited, page_size=60
        )
        for entry in answer.recommendations:
            shares = [reason.share for reason in entry.reasons]
            assert shares == sorted(shares, reverse=True) and 0 < sum(shares) <= 1.0001
            assert len({reason.text for reason in entry.reasons}) == len(shares) <= 3
            yield from (Audit(town, trusted, members, entry, reason) for reason in entry.reasons)


def first_day_audits(client, rng):
    """Audit a catalogue that nobody here has rated, and in which some places have outside ratings."""
    items = {}
    for n in range(40):
        item = items[str(n)] = Item(
            item_id=str(n),
            description=rng.choice(["", "A quiet room"]),
            hours=rng.choice(["", "24/7"]),
            tags=rng.sample(["tea", "cake", "soup", "rice"], rng.randint(0, 4)),
            position=Position(latitude=rng.random() / 20, longitude=10),
        )
        if n % 2:
            item.rating, item.rating_scale.high = rng.randint(20, 100) / 10, 10
            if n % 5:
                item.rating_count = rng.choice([0, 1, 40, 2500])
    client.put_items("fresh", items.values())
    town = SimpleNamespace(items=items, users=[], start=Position(latitude=0, longitude=10))
    for model in MODELS:
        answer = client.recommend("fresh", ["stranger"], model=model, near=(0, 10), page_size=40)
        for entry in answer.recommendations:
            yield from (Audit(town, None, ["stranger"], entry, reason) for reason in entry.reasons)


def test_each_reason_holds_in_the_stored_data_before_and_after_a_refresh(client):
    town, rng = Town(seed=0), random.Random(0)
    town.load(client)
    seen = {(kind_of(audit.reason), audit.run()) for audit in audits(client, town, rng)}
    client.refresh()
    seen |= {(kind_of(audit.reason), audit.run()) for audit in audits(client, town, rng)}
    seen |= {(kind_of(audit.reason), audit.run()) for audit in first_day_audits(client, rng)}
    assert {f"REASON_KIND_{kind.upper()}" for kind, _ in seen} == set(ReasonKind.keys()[1:])
    assert {sentence for _, sentence in seen} == {check.__name__ for *_, check in SENTENCES}


def texts(client, members, item_id, **options):
    answer = client.recommend("shops", members, shortlist_item_ids=[item_id], **options)
    return [reason.text for reason in answer.recommendations[0].reasons]


@pytest.mark.parametrize("model", MODELS)
def test_nobody_is_said_to_like_a_place_without_ratings_or_one_rated_1_by_four(client, model):
    client.put_items("shops", [Item(item_id="unrated")])
    client.put_ratings("shops", [(f"critic{n}", "awful", 1) for n in range(4)])
    # The first member agrees with the critics on all else, and so has them as neighbours.
    agreeing = [f"critic{n}" for n in range(4)] + ["echo"]
    client.put_ratings(
        "shops", [(user, item, stars) for user in agreeing for item, stars in (("a", 5), ("b", 1))]
    )
    for members, strategy in product((["echo"], ["stranger"], ["echo", "stranger"]), STRATEGIES):
        asked = {"model": model, "strategy": strategy}
        assert texts(client, members, "unrated", **asked) == ["Too few people have tried it to say more"]
        assert texts(client, members, "awful", **asked) == ["No particular reason stands out"]


def test_it_takes_three_outside_the_group_to_be_cited_and_a_withdrawn_like_counts_at_once(client):
    client.put_ratings("shops", [(f"fan{n}", "gem", 5) for n in range(3)])
    assert texts(client, ["stranger"], "gem") == ["Liked by 3 people"]
    assert texts(client, ["fan0"], "gem", visited="keep") == ["You have rated it highly"]
    with_a_fan = texts(client, ["fan0", "critic0"], "gem", visited="keep", model="popular")
    assert with_a_fan == ["One of you has rated it highly"]
    client.delete_rating("shops", "fan2", "gem")
    assert texts(client, ["stranger"], "gem") == ["Too few people have tried it to say more"]


@pytest.mark.parametrize("model", MODELS)
def test_a_members_dislike_is_never_shown_as_a_liking(client, model):
    position = {"latitude": 5, "longitude": 5}
    items = [Item(item_id=f"stall{n}", tags=["tripe"], position=position) for n in range(2)]
    client.put_items("shops", items)
    client.put_ratings("shops", [(f"sharer{n}", f"stall{k}", 1 + 4 * k) for n in range(3) for k in range(2)])
    client.rate("shops", "hater", "stall0", 1)
    assert texts(client, ["hater"], "stall1", model=model) == ["Liked by 3 people"]
    assert texts(client, ["hater"], "stall0", model=model, visited="keep") == [
        "No particular reason stands out"
    ]


def test_a_visit_is_no_like(client):
    for n in range(3):
        client.visit("shops", [f"passer{n}"], "kiosk")
    assert texts(client, ["stranger"], "kiosk") == ["Visited by 3 people"]


def test_a_hidden_favourite_is_not_named(client):
    position = {"latitude": 1, "longitude": 1}
    client.put_items("shops", [Item(item_id=name, name=name, position=position) for name in ("Old", "New")])
    client.put_items("shops", [Item(item_id="far", position={"latitude": 2, "longitude": 2})])
    client.rate("shops", "local", "Old", 5)
    assert texts(client, ["local"], "New") == ["Within 100 m of “Old”, which you like"]
    client.hide_item("shops", "Old")
    assert texts(client, ["local"], "New") == ["Within 100 m of a place that you like"]
