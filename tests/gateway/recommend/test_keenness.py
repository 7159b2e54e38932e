"""Who is least keen, and the strategies that ask the same, in a generated catalogue."""

import random

import pytest

from cdgrs.client import Client, Item, Profile

KINDS = ("sushi", "pizza", "curry")
PLACES = [f"{kind}-{n}" for kind in KINDS for n in range(12)]
SUSHI_AND_PIZZA = [f"{kind}-{n}" for kind in KINDS[:2] for n in range(8, 12)]


def rated(user, stars_by_kind):
    return [(user, f"{kind}-{n}", stars) for kind, stars in stars_by_kind.items() for n in range(6)]


@pytest.fixture(scope="module")
def api(start_module_cluster):
    rng = random.Random(0)
    crowd = [
        (f"crowd-{n}", place, rng.choice([4, 5] if place.startswith(KINDS[n % 3]) else [2, 3, 4]))
        for n in range(90)
        for place in rng.sample(PLACES, 12)
    ]
    with Client(start_module_cluster(["food"]).address) as api:
        api.put_items("food", [Item(item_id=place, tags=[place[:5]]) for place in PLACES])
        api.put_ratings(
            "food",
            [
                *crowd,
                *rated("harsh-sushi", {"sushi": 3, "pizza": 1, "curry": 1}),
                *rated("kind-pizza", {"sushi": 4, "pizza": 5, "curry": 4}),
                *rated("praises-sushi", {"sushi": 5}),
                *rated("praises-pizza", {"pizza": 5}),
                *rated("twin-a", {"sushi": 5, "pizza": 2}),
                *rated("twin-b", {"sushi": 5, "pizza": 2}),
                *rated("harsh", dict.fromkeys(KINDS, 1)),
            ],
        )
        api.put_profiles(Profile(user_id=f"likes-{kind}", liked_tags=[kind]) for kind in KINDS)
        api.refresh()
        yield api


def entries(api, members, **options):
    return api.recommend("food", members, shortlist_item_ids=SUSHI_AND_PIZZA, **options).recommendations


@pytest.mark.parametrize(
    "lovers",
    [("harsh-sushi", "kind-pizza"), ("praises-sushi", "praises-pizza"), ("likes-sushi", "likes-pizza")],
)
def test_the_sushi_lover_is_least_keen_on_pizza_and_the_pizza_lover_on_sushi(api, lovers):
    found = {(entry.item_id[:5], entry.least_keen_member_id) for entry in entries(api, lovers)}
    assert found == {("pizza", lovers[0]), ("sushi", lovers[1])}


def test_shown_stars_stay_the_predictions_of_a_harsh_and_a_generous_rater(api):
    members = ["harsh-sushi", "kind-pizza"]
    for entry in entries(api, members, strategy="least_misery"):
        harsh, kind = api.predict("food", members, [entry.item_id] * 2).predictions
        assert [entry.predicted_ratings[member] for member in members] == pytest.approx(
            [harsh, kind], abs=1e-4
        )
        assert harsh < kind


@pytest.mark.parametrize(
    ("members", "model"),
    [(["twin-a", "twin-b"], "blend"), (["harsh", "kind-pizza"], "popular"), (["harsh", "stranger"], "blend")],
)
def test_nobody_is_least_keen_on_a_tie_or_without_anyone_to_compare_with(api, members, model):
    assert {entry.least_keen_member_id for entry in entries(api, members, model=model)} == {""}


def test_a_member_who_vetoed_an_item_is_least_keen_on_it(api):
    members = ["likes-curry", "vetoer"]
    answer = api.recommend("food", members, shortlist_item_ids=SUSHI_AND_PIZZA)
    api.send_feedback(answer.answer_id, "sushi-8", "bad", user_id="vetoer")
    found = [(entry.vetoed_by_member_ids, entry.least_keen_member_id) for entry in entries(api, members)]
    assert found == [([], "")] * 7 + [(["vetoer"], "vetoer")]


def test_least_misery_hears_the_member_who_minds_and_not_the_harshest(api):
    listed = entries(api, ["harsh", "twin-a"], strategy="least_misery")
    assert {entry.item_id[:5] for entry in listed[:4]} == {"sushi"}


def test_most_pleasure_hears_a_harsh_rater_too(api):
    listed = entries(api, ["harsh-sushi", "kind-pizza"], strategy="most_pleasure")
    assert "sushi" in {entry.item_id[:5] for entry in listed[:4]}


def test_a_harsh_raters_low_stars_send_nothing_below_the_floor(api):
    floored, plain = (
        entries(api, ["harsh-sushi", "kind-pizza"], strategy=strategy, member_weights={"kind-pizza": 9})
        for strategy in ("average_without_misery", "average")
    )
    stars = [entry.predicted_ratings["harsh-sushi"] for entry in plain]
    assert stars[0] < 2 < max(stars)
    assert [entry.item_id for entry in floored] == [entry.item_id for entry in plain]
