"""The measures of accuracy. Equation numbers are those of the CDGRS paper."""

from collections.abc import Sequence, Set
from typing import NamedTuple, SupportsFloat

import numpy as np

RESAMPLES = 1_000
FEWEST_ANSWERS = 10
"""An interval needs so many. Resamples of fewer differ too little, and those of one not at all."""
_INTERVAL = (2.5, 97.5)
_ERRORS = ("mae", "rmse")


class MeasureSums(NamedTuple):
    """What one answer adds to each measure. Measures are ratios of its sums over answers."""

    ratings: float = 0
    absolute_error: float = 0
    squared_error: float = 0
    lists: float = 0
    precision: float = 0
    recall: float = 0
    ndcg: float = 0
    worst_ndcg: float = 0
    no_hit: float = 0


class Estimate(NamedTuple):
    """A figure and, where it has one, its 95% interval."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def sign(self) -> int:
        """Return 1 or -1 if the whole interval is on that side of 0, and otherwise 0."""
        return ((self.low or 0) > 0) - ((self.high or 0) < 0)


def ndcg(ranked: Sequence[str], relevant: Set[str], length: int) -> float:
    """Return Σ 1 / log2(rank + 1) over the hits, divided by that of the best list of this length."""
    discounts = 1 / np.log2(np.arange(length) + 2)
    gain = sum(discount for item, discount in zip(ranked, discounts, strict=False) if item in relevant)
    return float(gain / discounts[: len(relevant)].sum())


def tally(
    errors: np.ndarray, ranked: Sequence[str], relevant: Sequence[Set[str]], length: int
) -> MeasureSums:
    """Judge predictions by their errors, and a list by each member's relevant items.

    A list's figure is the mean over the members who have a relevant item; with none, the list does
    not count. Precision (Eq. 11) is over `length`, so that a short list gains nothing.
    """
    rated = len(errors), float(np.abs(errors).sum()), float(np.square(errors).sum())
    relevant = [items for items in relevant if items]
    if not relevant:
        return MeasureSums(*rated)
    hits = np.array([len(items & set(ranked[:length])) for items in relevant])
    gains = np.array([ndcg(ranked, items, length) for items in relevant])
    recalls = hits / [len(items) for items in relevant]
    return MeasureSums(
        *rated, 1, hits.mean() / length, recalls.mean(), gains.mean(), gains.min(), (hits == 0).mean()
    )


def estimates(tallies: Sequence[MeasureSums], rng: np.random.Generator) -> dict[str, Estimate]:
    """Return each measure that is defined, with a percentile bootstrap over whole answers."""
    rows = np.array(tallies, float)
    spread = _measures(_resamples(len(rows), rng) @ rows)
    rated, lists = (sum(getattr(each, part) > 0 for each in tallies) for part in ("ratings", "lists"))
    return {
        name: _estimate(value, spread[name], rated if name in _ERRORS else lists)
        for name, value in _measures(rows.sum(axis=0)).items()
        if not np.isnan(value)
    }


def ndcg_gain(
    tallies: Sequence[MeasureSums], others: Sequence[MeasureSums], rng: np.random.Generator
) -> Estimate:
    """Return by how much nDCG exceeds that of other answers to the same questions, resampled in pairs."""
    gains = np.array([one.ndcg - other.ndcg for one, other in zip(tallies, others, strict=True) if one.lists])
    means = _resamples(len(gains), rng) @ gains / len(gains)
    return _estimate(gains.mean(), means, len(gains))


def _estimate(value: SupportsFloat, resampled: np.ndarray, answers: int) -> Estimate:
    interval = np.nanpercentile(resampled, _INTERVAL).tolist() if answers >= FEWEST_ANSWERS else ()
    return Estimate(float(value), *interval)


def _resamples(count: int, rng: np.random.Generator) -> np.ndarray:
    """Return how often each of so many answers is in each resample."""
    return rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)


def _measures(sums: np.ndarray) -> dict[str, np.ndarray]:
    ratings, absolute, squared, lists, *of_lists = sums.T
    with np.errstate(invalid="ignore"):
        precision, recall, gain, worst, no_hit = (total / lists for total in of_lists)
        return {
            "mae": absolute / ratings,  # Eq. 9
            "rmse": np.sqrt(squared / ratings),  # Eq. 10
            "precision": precision,  # Eq. 11
            "recall": recall,  # Eq. 12
            "f_measure": 2 * precision * recall / np.maximum(precision + recall, 1e-300),  # Eq. 13
            "ndcg": gain,
            "worst_ndcg": worst,
            "no_hit": no_hit,
        }


def spearman(first: Sequence[str], second: Sequence[str]) -> float:
    """Return Eq. 14, ρ = 1 − 6 Σ d² / (n (n² − 1)), for two orders of the same two or more users."""
    n = len(first)
    return 1 - 6 * sum((rank - second.index(user)) ** 2 for rank, user in enumerate(first)) / (
        n * (n * n - 1)
    )
