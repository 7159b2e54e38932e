"""The strategies that build a list item by item, for the members whom it has served least so far.

Gains are rounded to float32, which lets equal ones tie. The earlier candidate in the pool then wins.
"""

import numpy as np
from numba import njit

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
    # A member's top is a small part of the pool, so p is kept as one entry for each member and rank.
    members = np.repeat(np.arange(len(tops)), len(tops[0]))
    places, points = place[np.concatenate(tops)], k - 1 - np.arange(len(tops[0]))
    chances = np.tile(points / max(points.sum(), 1), len(tops))
    unserved = len(tops) * group.weights
    chosen, values = np.zeros(min(k, len(pool)), np.intp), np.zeros(min(k, len(pool)), np.float32)
    for step in range(len(chosen)):
        gains = np.bincount(places, unserved[members] * chances, len(pool)).astype(np.float32)
        gains[chosen[:step]] = -np.inf
        best = chosen[step] = gains.argmax()
        values[step] = gains[best]
        served = np.flatnonzero(places == best)
        unserved[members[served]] *= 1 - chances[served]
    return Choice(pool[chosen], values)


def ep_fuzzda(group: ScoredGroup, k: int) -> Choice:
    """Malecek and Peska, UMAP 2021.

    With T as all members' scores over the list and the candidate, a member is owed weight·T less what the
    list has given them. Each step takes the item with the largest Σ min(score, owed). The candidates are
    each member's best 200 and the group's.
    """
    depth = max(k, _FUZZDA_POOL)
    pool = _pool(group, [group.top(scores, depth).items for scores in group.scores], depth)
    scores = np.empty((len(pool), len(group.scores)))
    for member, own in enumerate(group.scores):
        scores[:, member] = np.maximum(own[pool], 0)
    chosen, values = _share_out(scores, group.weights, min(k, len(pool)))
    return Choice(pool[chosen], values)


@njit(cache=True, nogil=True)
def _share_out(scores: np.ndarray, weights: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Choose among candidates × members. No gain exceeds a candidate's total score, so most are skipped."""
    totals, given = scores.sum(axis=1), np.zeros(len(weights))
    taken = np.zeros(len(scores), np.bool_)
    chosen, values = np.zeros(k, np.intp), np.full(k, -np.inf, np.float32)
    for step in range(k):
        owed = weights * given.sum() - given
        for candidate, total in enumerate(totals):
            if taken[candidate] or np.float32(total) <= values[step]:
                continue
            gain = 0.0
            for member, weight in enumerate(weights):
                gain += min(max(weight * total + owed[member], 0.0), scores[candidate, member])
            if np.float32(gain) > values[step]:
                chosen[step], values[step] = candidate, gain
        taken[chosen[step]] = True
        given += scores[chosen[step]]
    return chosen, values


def _pool(group: ScoredGroup, tops: list[np.ndarray], depth: int) -> np.ndarray:
    """Return members' best items and the group's, in the order that settles ties."""
    mean = group.mean(group.scores)
    wanted = np.zeros(len(mean), bool)
    wanted[np.concatenate([*tops, group.top(mean, depth).items])] = True
    return group.among(wanted).top(mean, len(mean)).items
