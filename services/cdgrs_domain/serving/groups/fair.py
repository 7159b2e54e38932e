"""The strategies that build a list item by item, for the members whom it has served least so far."""

import dataclasses
from collections.abc import Callable

import numpy as np

from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup

_FUZZDA_POOL = 200


def gfar(group: ScoredGroup, k: int) -> Choice:
    """Kaya, Bridge and Tintarev, RecSys 2020.

    Rank r in a member's own top k earns k − r points, scaled to add up to 1, which gives p. Each step
    takes the item with the largest Σ p·q, where q is the chance that the member has had nothing yet.
    """
    tops = [group.top(scores, k).items for scores in group.scores]
    pool = _pool(group, tops, k)
    place = np.zeros(len(group.scores[0]), np.intp)
    place[pool] = np.arange(len(pool))
    chances = np.zeros((len(tops), len(pool)))
    for member, top in enumerate(tops):
        points = k - 1 - np.arange(len(top))
        chances[member, place[top]] = points / max(points.sum(), 1)

    def gains(chosen: list[int]) -> np.ndarray:
        return (len(tops) * group.weights * (1 - chances[:, chosen]).prod(axis=1)) @ chances

    return _greedy(pool, gains, k)


def ep_fuzzda(group: ScoredGroup, k: int) -> Choice:
    """Malecek and Peska, UMAP 2021.

    With T as all members' scores over the list and the candidate, a member is owed weight·T less what the
    list has given them. Each step takes the item with the largest Σ min(score, owed). The candidates are
    each member's best 200 and the group's.
    """
    depth = max(k, _FUZZDA_POOL)
    pool = _pool(group, [group.top(scores, depth).items for scores in group.scores], depth)
    scores = np.maximum(np.array([scores[pool] for scores in group.scores], np.float64), 0)
    shares = np.outer(group.weights, scores.sum(axis=0))

    def gains(chosen: list[int]) -> np.ndarray:
        given = scores[:, chosen].sum(axis=1)
        return (shares + (group.weights * given.sum() - given)[:, None]).clip(0, scores).sum(axis=0)

    return _greedy(pool, gains, k)


def _pool(group: ScoredGroup, tops: list[np.ndarray], depth: int) -> np.ndarray:
    """Return members' best items and the group's, in the order that settles ties."""
    mean = group.mean(group.scores)
    wanted = np.zeros(len(mean), bool)
    wanted[np.concatenate([*tops, group.top(mean, depth).items])] = True
    narrowed = dataclasses.replace(group, tiers=[tier & wanted for tier in group.tiers])
    return narrowed.top(mean, len(mean)).items


def _greedy(pool: np.ndarray, gains: Callable[[list[int]], np.ndarray], k: int) -> Choice:
    chosen: list[int] = []
    values = []
    for _ in range(min(k, len(pool))):
        gain = gains(chosen).astype(np.float32)  # Rounding lets equal gains tie.
        gain[chosen] = -np.inf
        chosen.append(int(gain.argmax()))
        values.append(gain[chosen[-1]])
    return Choice(pool[chosen], np.array(values))
