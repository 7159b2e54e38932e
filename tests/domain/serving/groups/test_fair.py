"""The fair strategies skip work, and must still give the lists of their formulas."""

import numpy as np
import pytest

from cdgrs_domain.serving.groups.fair import ep_fuzzda, gfar
from cdgrs_domain.serving.groups.scored_group import ScoredGroup

N_ITEMS, K = 150, 40


def random_group(seed):
    """Every other group has few distinct scores, and so many ties."""
    random = np.random.default_rng(seed)
    shape = (random.integers(1, 12), N_ITEMS)
    scores = list(
        (random.integers(0, 5, shape) if seed % 2 else random.random(shape) ** 8).astype(np.float32)
    )
    weights = random.integers(1, 3, len(scores))
    tiers, tie_breaks = [np.ones(N_ITEMS, bool)], [-np.arange(N_ITEMS)]
    return ScoredGroup([], scores, scores, weights / weights.sum(), tiers, tie_breaks, np.zeros(0, int))


def greedy(group, gains):
    in_order, chosen = group.top(group.mean(group.scores), N_ITEMS).items, []
    for _ in range(K):
        gain = gains(chosen).astype(np.float32)
        gain[chosen] = -np.inf
        chosen.append(in_order[gain[in_order].argmax()])
    return chosen


@pytest.mark.parametrize("seed", range(20))
def test_ep_fuzzda_takes_the_item_that_gives_most_of_what_is_owed(seed):
    group = random_group(seed)
    scores = np.array(group.scores, float)

    def gains(chosen):
        given = scores[:, chosen].sum(axis=1, keepdims=True)
        owed = group.weights[:, None] * (given.sum() + scores.sum(axis=0)) - given
        return owed.clip(0, scores).sum(axis=0)

    assert ep_fuzzda(group, K).items.tolist() == greedy(group, gains)


@pytest.mark.parametrize("seed", range(20))
def test_gfar_takes_the_item_most_likely_to_be_someones_first(seed):
    group = random_group(seed)
    chances, points = np.zeros((len(group.scores), N_ITEMS)), np.arange(K)[::-1]
    for member, scores in enumerate(group.scores):
        chances[member, group.top(scores, K).items] = points / points.sum()

    def gains(chosen):
        return (len(chances) * group.weights * (1 - chances[:, chosen]).prod(axis=1)) @ chances

    assert gfar(group, K).items.tolist() == greedy(group, gains)
