"""The members who have a say, as a strategy reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from cdgrs_domain.models.selection import best
from cdgrs_domain.models.sparse_vector import add_scaled
from cdgrs_domain.serving.scored_members import ScoredMember


class Choice(NamedTuple):
    """Items in order, with the strategy's value for each."""

    items: np.ndarray
    values: np.ndarray


@dataclass(frozen=True)
class ScoredGroup:
    """Arrays over all items. The weights add up to 1.

    `tiers` mark the candidates: all of one tier go before any of the next. Equal values are settled by
    the mean score, then by `tie_breaks`, which end with the order of ids.
    """

    scored_members: Sequence[ScoredMember]
    guesses: Sequence[np.ndarray]  # the model's scores
    scores: Sequence[np.ndarray]  # the same, with what members know first hand
    weights: np.ndarray
    tiers: list[np.ndarray]
    tie_breaks: list[np.ndarray]
    served: np.ndarray  # the items of earlier pages
    closeness: np.ndarray | None = None  # what the distance from the query's origins added to each log score

    def among(self, items: np.ndarray) -> Self:
        """Return the group with only the marked items as candidates."""
        return replace(self, tiers=[tier & items for tier in self.tiers])

    @property
    def candidates(self) -> np.ndarray:
        return np.logical_or.reduce(self.tiers).nonzero()[0]

    def mean(self, by_member: Iterable[np.ndarray]) -> np.ndarray:
        weighted = zip(by_member, self.weights.tolist(), strict=True)
        values, weight = next(weighted)
        total = values * np.float32(weight)
        for values, weight in weighted:
            add_scaled(total, values, weight)
        return total

    def stars(self) -> Iterator[np.ndarray]:
        """Yield each member's in turn, in units of the scale, rounded so that equal ratings are equal."""
        return (_comparable(scored.all_stars()) for scored in self.scored_members)

    def keenness(self) -> Iterator[np.ndarray]:
        """The same, but for how much each likes the items by their own standard."""
        return (_comparable(scored.keenness()) for scored in self.scored_members)

    def acceptable(self) -> np.ndarray:
        """Mark the items that no member is expected to dislike."""
        mask = np.ones(len(self.scores[0]), bool)
        for scored in self.scored_members:
            mask[scored.disliked] = False
        return mask

    def floored(self) -> list[np.ndarray]:
        """Return the tiers, with the items that a member is expected to dislike after all others."""
        if not any(len(scored.disliked) for scored in self.scored_members):
            return self.tiers
        acceptable = self.acceptable()
        return [tier & acceptable for tier in self.tiers] + [tier > acceptable for tier in self.tiers]

    def top(
        self, values: np.ndarray, k: int, mean_score: np.ndarray | None = None, floor: bool = False
    ) -> Choice:
        """Return the `k` best by some value. With `floor`, items that a member may dislike go last."""
        tiers, chosen = self.floored() if floor else self.tiers, np.zeros(0, np.intp)
        tie_breaks = self.tie_breaks if mean_score is None else [mean_score, *self.tie_breaks]
        for tier in tiers:
            if len(chosen) < k:
                chosen = np.concatenate([chosen, best(tier, [values, *tie_breaks], k - len(chosen))])
        return Choice(chosen, values[chosen])


def _comparable(stars: np.ndarray) -> np.ndarray:
    return stars.clip(0, 1).round(5)
