import random

import pytest

from cdgrs_domain.serving.groups.influence import influence


@pytest.mark.parametrize("seed", range(20))
def test_nobody_counts_less_than_half_or_more_than_twice_an_equal_share(seed):
    rng = random.Random(seed)
    keys = list(range(rng.randint(1, 30)))
    trusts = [{other: rng.choice([0, 1, rng.random()]) for other in keys if other != key} for key in keys]
    weights = influence(keys, [rng.choice([0, 0, 1, rng.random()]) for _ in keys], trusts)
    assert weights.mean() == pytest.approx(1)
    assert 0.5 <= weights.min() <= weights.max() <= 2


def test_reputation_and_the_other_members_trust_both_add_weight():
    plain, reputed, trusted = influence([1, 2, 3], [0.2, 0.9, 0.2], [{3: 0.5}, {3: 0.5}, {}])
    assert plain < min(reputed, trusted)
