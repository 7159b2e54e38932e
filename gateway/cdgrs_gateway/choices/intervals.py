"""95% confidence intervals of a share and of a mean."""

import math
from typing import NamedTuple

_Z = 1.959964
_FEWEST_FOR_A_MEAN = 5


class Interval(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None


def share_interval(share: float, trials: float) -> Interval:
    """Wilson's score interval, which holds for few trials and for shares near 0 or 1."""
    pull = _Z**2 / trials
    centre = (share + pull / 2) / (1 + pull)
    half = _Z * math.sqrt((share * (1 - share) + pull / 4) / trials) / (1 + pull)
    return Interval(share, min(max(centre - half, 0), share), max(min(centre + half, 1), share))


def rank_interval(count: int, total: int, squares: int) -> Interval:
    """Student's interval, from the ranks' count, sum and sum of squares. No rank is below 1."""
    mean = total / count
    if count < _FEWEST_FOR_A_MEAN:
        return Interval(mean)
    variance = (count * squares - total**2) / (count * (count - 1))
    half = _student(count - 1) * math.sqrt(variance / count)
    return Interval(mean, max(mean - half, 1), mean + half)


def _student(degrees: int) -> float:
    """Fisher's series for the quantile, within 0.3% from 4 degrees on. The gateway then needs no SciPy."""
    terms = (
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
    )
    return _Z + sum(term / degrees**power for power, term in enumerate(terms, 1))
