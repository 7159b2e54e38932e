"""People outside the group who like both an item and some of a member's own.

With `rated`, only ratings count as likes, and otherwise visits do too. A search reads a bounded sample
of the item's people, so it may miss a true claim but never makes a false one.
"""

import numpy as np
from numba import njit

from cdgrs_domain.data.scale import LIKED
from cdgrs_domain.serving.reasons.facts import LEAST_PEOPLE, Facts

_MOST_ENTRIES = 4_000  # of other people's histories are read in one search
_LEAST_READ = 12  # people, however long their histories


def has_kindred(facts: Facts, item: int, own: np.ndarray, rated: bool) -> bool:
    """Say whether enough people like both this item and any of some others."""
    return _overlap(facts, item, own, rated, LEAST_PEOPLE)[0] >= LEAST_PEOPLE


def companion(facts: Facts, item: int, own: np.ndarray, rated: bool) -> int:
    """Return which of some items shares most people with this one, by their cosine; -1 if none has enough."""
    return _overlap(facts, item, own, rated, _MOST_ENTRIES)[1]


def _overlap(facts: Facts, item: int, own: np.ndarray, rated: bool, enough: int) -> tuple[int, int]:
    if not len(own):
        return 0, -1
    matrix = facts.matrix
    raters, values = matrix.by_item.line(item)
    return _count_overlap(
        raters,
        values,
        facts.member_rows,
        *matrix.by_user,
        own,
        matrix.items.likes,
        facts.scratch,
        rated,
        enough,
    )


@njit(cache=True)
def _count_overlap(
    raters: np.ndarray,
    ratings: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    items: np.ndarray,
    values: np.ndarray,
    own: np.ndarray,
    likes: np.ndarray,
    tally: np.ndarray,
    rated: bool,
    enough: int,
) -> tuple[int, int]:
    """Return how many raters outside the group like an item and one of `own`, and the best of those.

    The search ends once `enough` are found.
    """
    tally[own] = 1
    people = entries = read = 0
    for n, rater in enumerate(raters):
        if people >= enough or (entries > _MOST_ENTRIES and read >= _LEAST_READ):
            break
        if not (ratings[n] >= LIKED or (ratings[n] < 0 and not rated)) or rater in members:
            continue
        shares = False
        for place in range(starts[rater], starts[rater] + lengths[rater]):
            if tally[items[place]] and (values[place] >= LIKED or (values[place] < 0 and not rated)):
                tally[items[place]] += 1
                shares = True
        people, entries, read = people + shares, entries + lengths[rater], read + 1
    best, best_cosine = -1, 0.0
    for other in own:
        shared, tally[other] = tally[other] - 1, 0
        if shared >= LEAST_PEOPLE and shared / np.sqrt(likes[other]) > best_cosine:
            best, best_cosine = other, shared / np.sqrt(likes[other])
    return people, best
