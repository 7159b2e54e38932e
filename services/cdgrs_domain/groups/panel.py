"""The members who have a say, as a strategy reads them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs_domain.opinions import Opinion
from cdgrs_domain.selection import best
from cdgrs_domain.sparse_vector import ALL


class Choice(NamedTuple):
    """Items in order, with the strategy's value for each."""

    items: np.ndarray
    values: np.ndarray


@dataclass(frozen=True)
class Panel:
    """Arrays over all items, of which only `candidates` may be chosen. The weights add up to 1.

    `tiers` are lists of candidates: all of one tier go before any of the next. Equal values are settled by
    the mean score, then by `tie_breaks`, which end with the order of ids.
    """

    opinions: Sequence[Opinion]
    scores: Sequence[np.ndarray]
    weights: np.ndarray
    tiers: list[np.ndarray]
    tie_breaks: list[np.ndarray]

    @property
    def candidates(self) -> np.ndarray:
        return np.concatenate(self.tiers)

    def mean(self, by_member: Sequence[np.ndarray] | np.ndarray) -> np.ndarray:
        total = by_member[0] * np.float32(self.weights[0])
        for values, weight in zip(by_member[1:], self.weights[1:].tolist(), strict=True):
            total += values * np.float32(weight)
        return total

    def stars(self) -> np.ndarray:
        """Return members × items, in units of the scale, rounded so that equal ratings are equal."""
        return np.array([opinion.stars(ALL) for opinion in self.opinions]).clip(0, 1).round(5)

    def top(
        self, values: np.ndarray, k: int, mean_score: np.ndarray | None = None, floor: bool = False
    ) -> Choice:
        """Return the `k` best by some value. With `floor`, items that a member may dislike go last."""
        tiers, chosen = self.tiers, np.zeros(0, np.intp)
        if floor and any(len(opinion.disliked) for opinion in self.opinions):
            disliked = np.zeros(len(values), bool)
            disliked[np.concatenate([opinion.disliked for opinion in self.opinions])] = True
            marks = [disliked[tier] for tier in tiers]
            tiers = [
                tier[mark == last] for last in (False, True) for tier, mark in zip(tiers, marks, strict=True)
            ]
        tie_breaks = self.tie_breaks if mean_score is None else [mean_score, *self.tie_breaks]
        for tier in tiers:
            if len(chosen) < k:
                chosen = np.concatenate([chosen, best(tier, values, tie_breaks, k - len(chosen))])
        return Choice(chosen, values[chosen])
