"""Items that are gone leave rows behind in a replica, and those rows count for nothing."""

import random
from itertools import product

import pytest

from cdgrs.keys import key_of
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.outings import Outing, Outings
from cdgrs_domain.models.table import MODELS
from tests.domain.domains import ask, describe, domain_of, member, random_ratings, refresh, write

WORDS = ["tea", "rice", "soup", "cake", "fish", "bread"]


def town():
    rng = random.Random(0)
    domain = domain_of(random_ratings(rng, 60, 30) | {"ann": {"i0": 5}, "bob": {"i0": 5}})
    domain.outings = Outings.of([Outing((key_of("ann"), key_of("bob")), domain.catalogue.ids.row("i0"))])
    return describe(domain, {f"i{n}": Details(tags=tuple(rng.sample(WORDS, 2))) for n in range(30)})


@pytest.fixture(scope="module")
def fitted():
    return refresh(town()).fits[1].fitted


def delete_unrated_places(domain, count):
    closed = [f"closed{n}" for n in range(count)]
    describe(domain, dict.fromkeys(closed, Details("Closed")))
    describe(domain, dict.fromkeys(closed))


def erase_the_only_rater(domain, count):
    write(domain, {"erased": {f"private{n}": 5 for n in range(count)}})
    write(domain, {"erased": {}})


@pytest.mark.parametrize("vacate", [delete_unrated_places, erase_the_only_rater])
@pytest.mark.parametrize("count", [5, 50])
def test_a_new_place_and_all_others_score_as_if_they_had_never_been(fitted, vacate, count):
    used, fresh = town(), town()
    vacate(used, count)
    for domain in (used, fresh):
        domain.set_fits({1: fitted}, 1)
        describe(domain, {"opened": Details(tags=("tea", "cake"))})
    assert used.view().state.new.nonzero()[0].tolist() == [used.catalogue.ids.row("opened")]
    for group, model in product([["stranger"], ["u1"], ["u2", "u3"], ["ann", "bob"]], MODELS):
        assert dict(ask(used, group, model)) == pytest.approx(dict(ask(fresh, group, model)), rel=2e-3)
    generosity, same = (domain.scored(member("u1"), "blend", True).generosity for domain in (used, fresh))
    assert generosity == pytest.approx(same, abs=1e-5)
