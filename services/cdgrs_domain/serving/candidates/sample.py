"""Cutting many places down to those that a good plan is likely to use."""

from collections.abc import Sequence

import numpy as np

_GRID_BITS = 20  # on each of two axes
_RANK_BITS = 23
_SPREADS = (
    (16, 0x0000FFFF0000FFFF),
    (8, 0x00FF00FF00FF00FF),
    (4, 0x0F0F0F0F0F0F0F0F),
    (2, 0x3333333333333333),
    (1, 0x5555555555555555),
)


def along_curve(points: np.ndarray, id_ranks: np.ndarray) -> np.ndarray:
    """Return the order of a Z-curve, in which near points are mostly side by side. Ids settle ties."""
    axes = np.ascontiguousarray(points.T)
    axes -= axes.min(axis=1, keepdims=True)
    widths = axes.max(axis=1)
    cells = (axes[widths.argsort()[1:]] * ((2**_GRID_BITS - 1) / (widths.max() or 1))).astype(np.int64)
    for shift, mask in _SPREADS:
        cells = (cells | cells << shift) & mask
    return ((cells[0] << 1 | cells[1]) << _RANK_BITS | id_ranks % 2**_RANK_BITS).argsort()


def sample(
    scores: Sequence[np.ndarray], weights: np.ndarray, prices: np.ndarray | None, most: int
) -> np.ndarray:
    """Return about `most` of the places, which are in the curve's order.

    They are the group's best, each member's own best, and the best and cheapest of each stretch of the curve.
    """
    if (n_places := len(scores[0])) <= most:
        return np.arange(n_places)
    speakers = [(own, weight) for own, weight in zip(scores, weights.tolist(), strict=True) if weight]
    merits = np.sum([own * weight for own, weight in speakers], axis=0)
    kept, third = np.zeros(n_places, bool), most // 3
    kept[_top(merits, third)] = True
    for own, _ in speakers:
        kept[_top(own, max(third // len(speakers), 1))] = True
    kept[_best_of_stretches(merits, third)] = True
    if prices is not None:
        kept[_best_of_stretches(-np.nan_to_num(prices), third)] = True
    return np.flatnonzero(kept)


def _top(values: np.ndarray, count: int) -> np.ndarray:
    return np.argpartition(values, -count)[-count:]


def _best_of_stretches(values: np.ndarray, count: int) -> np.ndarray:
    length = -(-len(values) // count)
    stretches = np.concatenate([values, np.full(-len(values) % length, -np.inf)]).reshape(-1, length)
    return stretches.argmax(axis=1) + length * np.arange(len(stretches))
