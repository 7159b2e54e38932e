"""When a visit of some length can begin at each place."""

from typing import NamedTuple

import numpy as np

from cdgrs.candidates import BeginTimes
from cdgrs.hours import Moment
from cdgrs.runtime.pacing import paced
from cdgrs_domain.data.hours import HoursTable

_ROWS_A_STEP = 20_000


class Visit(NamedTuple):
    """It may begin from `earliest` to `latest` minutes after `start`."""

    start: Moment
    earliest: int
    latest: int
    minutes: int


async def begin_times(hours: HoursTable, rows: np.ndarray, visit: Visit, keep_unknown: bool) -> BeginTimes:
    """A visit of no length needs no open door."""
    if not visit.minutes or not len(rows):
        return BeginTimes.throughout(len(rows), visit.earliest, visit.latest)
    parts = []
    async for first in paced(range(0, len(rows), _ROWS_A_STEP)):
        step = rows[first : first + _ROWS_A_STEP]
        offsets, opens, closes = hours.intervals(
            step, visit.start, visit.latest + visit.minutes, keep_unknown
        )
        firsts, lasts = np.maximum(opens, visit.earliest), closes - visit.minutes
        fits = firsts <= lasts
        parts.append(BeginTimes(np.concatenate([[0], fits.cumsum()])[offsets], firsts[fits], lasts[fits]))
    return BeginTimes.joined(parts)
