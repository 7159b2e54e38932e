"""The strategies on a table whose answers can be worked out by hand, through the cluster."""

import pytest
from pytest import approx

TABLE = {"a": (4, 5, 2, 1), "b": (3, 4, 1, 2), "c": (2, 1, 5, 3)}
MEMBERS = [f"vector-{name}" for name in TABLE]
ITEMS = [f"vector-{letter}" for letter in "ABCD"]


@pytest.fixture(scope="module", params=["blend", "paper"])
def ask(request, client):
    rows = zip(MEMBERS, TABLE.values(), strict=True)
    client.put_ratings("hotels", [(u, i, r) for u, row in rows for i, r in zip(ITEMS, row, strict=True)])

    def ask(strategy, **options):
        options |= {"visited": "keep", "shortlist_item_ids": ITEMS, "page_size": 4, "model": request.param}
        found = client.recommend("hotels", MEMBERS, strategy=strategy, **options).recommendations
        return "".join(entry.item_id[-1] for entry in found), [entry.score for entry in found]

    return ask


@pytest.mark.parametrize(
    ("strategy", "order", "scores"),
    [
        ("average", "BAC", [10 / 3, 3, 8 / 3]),
        ("least_misery", "ABC", [2, 1, 1]),
        ("most_pleasure", "BCA", [5, 5, 4]),
        ("multiplicative", "ABC", [24 ** (1 / 3), 20 ** (1 / 3), 10 ** (1 / 3)]),
        ("approval", "BAC", [2 / 3, 1 / 3, 1 / 3]),
        ("borda", "BAC", [2, 5 / 3, 4 / 3]),
        ("gfar", "BCA", [1, 7 / 12, 7 / 18]),
        ("ep_fuzzda", "ABC", [8, 20 / 3, 6]),
    ],
)
def test_a_strategy_gives_the_hand_worked_list(ask, strategy, order, scores):
    found_order, found_scores = ask(strategy)
    assert (found_order[:3], found_scores[:3]) == (order, approx(scores, abs=1e-4))


def test_given_weights_move_the_list(ask):
    weights = dict(zip(MEMBERS, (1, 1, 10), strict=True))
    assert ask("average", member_weights=weights)[0] == "CDAB"
    assert ask("most_influential", member_weights=weights) == ("CDAB", [5, 3, 2, 1])


@pytest.mark.parametrize("model", ["blend", "paper"])
def test_the_floor_puts_an_item_that_one_member_dislikes_below_a_middling_one(client, model):
    members, items = ["floor-a", "floor-b", "floor-c"], ["floor-split", "floor-middling"]
    stars = zip(members, (5, 5, 2), strict=True)
    client.put_ratings("hotels", [row for u, r in stars for row in ((u, items[0], r), (u, items[1], 3))])
    for strategy, first in (("average", 0), ("average_without_misery", 1), ("influence", 1)):
        answer = client.recommend(
            "hotels", members, strategy=strategy, model=model, visited="keep", shortlist_item_ids=items
        )
        assert answer.recommendations[0].item_id == items[first]
