"""Turns for members who are known by their profile more than by their ratings.

An average serves whichever camp has the highest scores, on every row. Where the scores come from ratings
that is the best guess of what the group will like. A liked tag is a wish, though, which should be met.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from cdgrs_domain.models.selection import best
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup


def with_turns(group: ScoredGroup, mean: np.ndarray, k: int) -> Choice:
    """Share the list out by Sainte-Laguë's method: the largest claim / (2 · items had + 1) picks the next.

    A member claims their weight times their profile's share of what is known of them. They pick the item
    that fits their tags best, and by the mean score among equals. Any item counts as had by as much as it
    fits. What nobody claims follows the mean score. Earlier pages count, so a page's size changes nothing.
    """
    by_mean = group.top(mean, k, floor=True)
    wishing = [
        (scored.pull, weight * scored.profile_share)
        for scored, weight in zip(group.scored_members, group.weights.tolist(), strict=True)
        if len(scored.pull.items) and scored.pull.values.max() > 0
    ]
    if len(group.scored_members) < 2 or not wishing:
        return by_mean
    pulls, claims = [pull for pull, _ in wishing], np.array([claim for _, claim in wishing])
    acceptable = next(filter(np.any, group.floored()))
    picks = [_picks(pull, acceptable, [mean, *group.tie_breaks], k) for pull in pulls]
    best_fits = np.array([pull.values.max() for pull in pulls])
    rest = iter(by_mean.items.tolist())
    had = _fits(pulls, group.served) / best_fits
    chosen: dict[int, None] = {}
    while len(chosen) < len(by_mean.items):
        unclaimed, place = 1 - claims.sum(), len(group.served) + len(chosen)
        priorities = (claims / (2 * had + 1)).round(9)
        member = int(priorities.argmax())
        has_turn = priorities[member] > max(unclaimed / (2 * unclaimed * place + 1), 0)
        item = next((item for item in (picks[member] if has_turn else rest) if item not in chosen), None)
        if item is None:  # Nothing else fits them.
            claims[member] = 0
        else:
            chosen[item] = None
            had += _fits(pulls, np.array([item])) / best_fits
    items = np.fromiter(chosen, np.intp)
    return Choice(items, mean[items])


def _picks(pull: SparseVector, acceptable: np.ndarray, keys: list[np.ndarray], k: int) -> Iterator[int]:
    """Yield the items that fit a member's tags, the best fit first."""
    fits = np.where(acceptable[pull.items], pull.values, 0)
    while (fit := fits.max()) > 0:
        fitting = np.zeros_like(acceptable)
        fitting[pull.items[fits == fit]] = True
        yield from best(fitting, keys, k).tolist()
        fits[fits == fit] = 0


def _fits(pulls: Sequence[SparseVector], items: np.ndarray) -> np.ndarray:
    return np.array([pull.at(items) for pull in pulls], float).clip(0).sum(axis=1)
