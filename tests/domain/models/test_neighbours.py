import numpy as np
import pytest

from cdgrs_domain.models import neighbours
from tests.domain.domains import domain_of


def neighbours_of(ratings, user, search=neighbours.pearson):
    domain = domain_of(ratings)
    found = search(domain.ratings.matrix, domain.ratings.users.rows_of_ids([user]))
    return {domain.ratings.users.ids[row]: s for row, s in zip(found.rows, found.similarities, strict=True)}


@pytest.mark.parametrize("stars", [4, 3.3])
def test_someone_who_rates_everything_alike_gives_no_pearson_evidence(stars):
    ratings = {
        "flat": dict.fromkeys("abcdefg", stars),
        "x": {"a": 5, "b": 4, "z": 1},
        "y": {"a": 5, "b": 3, "z": 1},
    }
    assert neighbours_of(ratings, "flat") == {}
    assert neighbours_of(ratings, "x").keys() == {"y"}


def test_one_shared_item_makes_no_neighbours():
    assert neighbours_of({"x": {"a": 5, "b": 1}, "y": {"a": 2, "c": 1}}, "x") == {}


def test_covisit_similarity_counts_rare_items_more():
    ratings = {"x": {"rare": 4, "common": 5}, "y": {"rare": 5}, "z": {"common": 5}, "w": {"common": 4}}
    expected = {"y": 2**-0.5 / 42**0.5, "z": 3**-0.5 / 42**0.5, "w": 3**-0.5 / 42**0.5}
    assert neighbours_of(ratings, "x", neighbours.covisit) == pytest.approx(expected)


def test_covisitors_are_those_who_agree_also_in_a_dislike():
    ratings = {"x": {"a": 1}, "agrees": {"a": 2}, "differs": {"a": 5}}
    assert neighbours_of(ratings, "x", neighbours.covisit).keys() == {"agrees"}


def test_a_capped_search_keeps_the_overlap_between_crowded_items():
    ratings = {f"u{n}": {"a": 5, "b": 1, "c": 4} for n in range(3 * neighbours.SETTINGS.raters_per_item)}
    found = neighbours_of(ratings, "u0")
    assert len(found) == neighbours.SETTINGS.neighbours
    assert np.allclose(list(found.values()), 1)
    assert found.keys() != neighbours_of(ratings, "u1").keys() - {"u0"} | {"u1"}
