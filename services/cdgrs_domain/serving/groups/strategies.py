"""The strategies that judge each item by itself, and the table of all strategies."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.matrix import is_like
from cdgrs_domain.serving.groups.fair import ep_fuzzda, gfar
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup
from cdgrs_domain.serving.groups.turns import with_turns


def average(group: ScoredGroup, k: int) -> Choice:
    return group.top(group.mean(group.scores), k)


def average_without_misery(group: ScoredGroup, k: int) -> Choice:
    return group.top(group.mean(group.scores), k, floor=True)


def average_with_turns(group: ScoredGroup, k: int) -> Choice:
    return with_turns(group, group.mean(group.scores), k)


def least_misery(group: ScoredGroup, k: int) -> Choice:
    return group.top(reduce(np.minimum, group.keenness()), k, group.mean(group.scores))


def most_pleasure(group: ScoredGroup, k: int) -> Choice:
    return group.top(reduce(np.maximum, group.keenness()), k, group.mean(group.scores))


def approval(group: ScoredGroup, k: int) -> Choice:
    """The weight of the members whose stars are in the top quarter of the scale."""
    return group.top(
        group.mean(is_like(stars).astype(np.float32) for stars in group.stars()).round(5),
        k,
        group.mean(group.scores),
    )


def multiplicative(group: ScoredGroup, k: int) -> Choice:
    """The weighted geometric mean, which orders as the product does and cannot underflow."""
    logs = (np.log(np.maximum(scores, np.float32(1e-30))) for scores in group.scores)
    return group.top(np.exp(group.mean(logs)), k, group.mean(group.scores))


def borda(group: ScoredGroup, k: int) -> Choice:
    """A member gives an item a point for each candidate that they score lower, and half for each equal."""
    candidates, points = group.candidates, np.zeros(len(group.scores[0]))
    for scores, weight in zip(group.scores, group.weights, strict=True):
        _, places, counts = np.unique(scores[candidates], return_inverse=True, return_counts=True)
        points[candidates] += weight * (np.cumsum(counts) - (counts + 1) / 2)[places]
    return group.top(points.astype(np.float32), k, group.mean(group.scores))


def most_influential(group: ScoredGroup, k: int) -> Choice:
    return group.top(group.scores[_leader(group.weights)], k, group.mean(group.scores))


def _leader(weights: np.ndarray) -> int:
    """Among equal weights, the first member by id leads."""
    return int(weights.argmax())


class Strategy(NamedTuple):
    choose: Callable[[ScoredGroup, int], Choice]
    by_influence: bool = False  # whether members are weighted by their influence, or equally
    in_stars: bool = False  # whether its values are ratings, in units of the scale
    one_decides: bool = False  # whether the weights only pick a leader, and the others only settle ties

    def say(self, weights: np.ndarray) -> np.ndarray:
        """Return the say that members with these weights really have."""
        if not self.one_decides:
            return weights
        return (np.arange(len(weights)) == _leader(weights)).astype(weights.dtype)


STRATEGIES = {
    "influence": Strategy(average_with_turns, by_influence=True),
    "average": Strategy(average),
    "least_misery": Strategy(least_misery, in_stars=True),
    "most_pleasure": Strategy(most_pleasure, in_stars=True),
    "average_without_misery": Strategy(average_without_misery),
    "multiplicative": Strategy(multiplicative),
    "approval": Strategy(approval),
    "borda": Strategy(borda),
    "most_influential": Strategy(most_influential, by_influence=True, one_decides=True),
    "gfar": Strategy(gfar),
    "ep_fuzzda": Strategy(ep_fuzzda),
}
