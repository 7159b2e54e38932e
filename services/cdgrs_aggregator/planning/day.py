"""What a group asks of a day, and what the search gives back. Times are minutes since the day's start."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs.candidates import Candidates

_SPARE_MINUTES = 240  # On a usual day, travel and waiting take at most this long,
_SPARE_MINUTES_A_LEG = 60  # and so much more for each leg.


class Window(NamedTuple):
    """When a visit may begin. Both ends are included."""

    earliest: int
    latest: int


@dataclass(frozen=True)
class Day:
    """All but `weights`, which are the members' say, have an entry for each stop."""

    candidates: Sequence[Candidates]
    minutes: Sequence[int]
    windows: Sequence[Window]
    weights: np.ndarray
    minutes_per_km: float
    max_leg_km: float
    budget: float = math.inf
    distinct: bool = True  # whether no place may come twice


class Route(NamedTuple):
    """A plan. The arrays have an entry for each stop, and `picks` are rows of its candidates."""

    picks: np.ndarray
    begins: np.ndarray
    km: np.ndarray
    travel: np.ndarray
    score: float


class Obstacle(NamedTuple):
    stop: int
    condition: str


def windows_of(
    minutes: Sequence[int],
    earliest: Sequence[int | None],
    latest: Sequence[int | None],
    end: int | None,
    first_leg: bool,
    extra: int = 0,
) -> list[Window]:
    """Narrow each stop's own window by the visits before and after it. One that cannot be met is empty.

    Without an end, the day is a usual one and `extra` minutes.
    """
    firsts, soonest, spent = [], 0, 0
    for length, after, before in zip(minutes, earliest, latest, strict=True):
        firsts.append(soonest := max(soonest, after or 0))
        soonest, spent = soonest + length, max(spent, soonest, before or 0) + length
    if end is None:
        end = spent + _SPARE_MINUTES + _SPARE_MINUTES_A_LEG * (len(minutes) - 1 + first_leg) + extra
    lasts = []
    for length, before in zip(reversed(minutes), reversed(latest), strict=True):
        lasts.append(end := end - length if before is None else min(end - length, before))
    return list(map(Window, firsts, reversed(lasts)))
