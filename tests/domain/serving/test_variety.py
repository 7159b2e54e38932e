import random

import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from tests.domain.serving.first_day import listed, rated, town

KINDS = ("sushi", "pizza", "thai", "curry")


@pytest.fixture(scope="module")
def domain():
    """More sushi places than are runners-up, all better than any other."""
    sushi = {f"sushi{n}": rated(4.8, 500 + n, tags=("restaurant", "sushi")) for n in range(150)}
    others = {
        f"{kind}{n}": rated(4.5 - step / 2, 100 + n, tags=("restaurant", kind))
        for step, kind in enumerate(KINDS[1:])
        for n in range(5)
    }
    return town(sushi | others)


def kinds(items):
    return {item.rstrip("0123456789") for item in items}


def test_more_variety_gives_up_more_score_for_more_kinds(domain):
    pages = [listed(domain, size=4, variety=amount) for amount in (0, 0.2, 1)]
    assert [len(kinds(page)) for page in pages] == [1, 2, 4]
    assert len({next(iter(page)) for page in pages}) == 1


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("model", ["blend", "paper"])
def test_every_strategy_can_be_varied(domain, strategy, model):
    assert kinds(listed(domain, [(), ()], model, strategy, size=4, variety=1)) == set(KINDS)


def test_earlier_pages_count(domain):
    served = []
    for _ in KINDS:
        served += listed(domain, size=1, served=served, variety=1)
    assert kinds(served) == set(KINDS)


def test_variety_does_not_lift_a_place_that_a_member_would_dislike():
    places = {f"sushi{n}": rated(3, 500, tags=("sushi",)) for n in range(5)}
    domain = town(places | {"pizza": rated(1.8, 500, tags=("pizza",))})
    assert list(listed(domain, variety=1))[-1] == "pizza"


@pytest.mark.parametrize("seed", range(15))
def test_varied_pages_have_no_gaps_or_repeats(seed):
    rng = random.Random(seed)
    places = {
        str(n): Details(
            rng.choice(["Chain", f"Place {n}"]),
            tags=tuple(rng.sample(KINDS, rng.randint(0, 3) * bool(seed))),
            position=(rng.random(), rng.random()),
        )
        for n in range(rng.randint(1, 30))
    }
    domain, served, size = town(places), [], rng.randint(1, 8)
    options = {"strategy": rng.choice(list(STRATEGIES)), "variety": rng.random(), "near": ((0, 0),)}
    while page := listed(domain, [("sushi",), ("thai",)], size=size, served=served, **options):
        assert len(page) == min(size, len(places) - len(served))
        served += page
    assert sorted(served) == sorted(places)
