"""What a member gets for giving way, in lists and plans. A wait counts the outings on which they did."""

import math

import numpy as np

LEAST_SAY, MOST_SAY = 0.5, 1.5
"""The bounds of a member's say, where the mean is 1."""

_SAY_AN_OUTING = 0.25
_SHORTEST_WAIT = 2
_FAVOURITES = 10
_CANDIDATES_A_FAVOURITE = 4


def favourite_count(n_candidates: int) -> int:
    """Return how many of a member's best candidates are favourites: ten, or a quarter of a short list."""
    return min(_FAVOURITES, math.ceil(n_candidates / _CANDIDATES_A_FAVOURITE))


def with_waits(says: np.ndarray, waits: np.ndarray) -> np.ndarray:
    """Move say to those who have waited longer than the average member. Its mean of 1 and its bounds hold."""
    moved = says + _SAY_AN_OUTING * (waits - waits.mean())
    # mean(clip(moved + shift)) rises piecewise linearly with the shift, and bends where one meets a bound.
    bends = np.sort(np.concatenate([LEAST_SAY - moved, MOST_SAY - moved]))
    means = (moved + bends[:, None]).clip(LEAST_SAY, MOST_SAY).mean(axis=1)
    return (moved + np.interp(1, means, bends)).clip(LEAST_SAY, MOST_SAY)


def whose_turn(waits: np.ndarray) -> int | None:
    """Return the member who has waited longest, if that is long enough.

    More say alone would not do: within its bounds, three who agree outweigh a fourth for ever. The wait
    keeps a member's turns to at most MOST_SAY times an equal share of the outings.
    """
    due = max(math.ceil(len(waits) / MOST_SAY) - 1, _SHORTEST_WAIT)
    return int(waits.argmax()) if len(waits) > 1 and waits.max() >= due else None
