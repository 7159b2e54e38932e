"""When a visit of some length can begin at each place."""

from typing import NamedTuple

import numpy as np

from cdgrs.candidates import BeginTimes
from cdgrs.hours import Moment
from cdgrs.hours.spans import DAY, HOUR
from cdgrs.runtime.pacing import paced
from cdgrs_domain.data.hours import HoursTable

_ROWS_A_STEP = 5_000
_NIGHT_ENDS = 4 * HOUR


class Visit(NamedTuple):
    """It may begin from `earliest` to `latest` minutes after `start`.

    A door that opens after `last_opening` counts only until the night is over.
    """

    start: Moment
    earliest: int
    latest: int
    minutes: int
    last_opening: int | None = None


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
        if visit.last_opening is not None:
            night_ends = _night_ends(hours.times_of_day(step, visit.start), visit.earliest)
            fits &= (opens <= visit.last_opening) | (opens < np.repeat(night_ends, np.diff(offsets)))
        parts.append(BeginTimes(np.concatenate([[0], fits.cumsum()])[offsets], firsts[fits], lasts[fits]))
    return BeginTimes.joined(parts)


def _night_ends(times_of_day: np.ndarray, earliest: int) -> np.ndarray:
    """Return the minutes from a start until the end of that date's night, or of `earliest`'s if later."""
    nights = np.maximum((times_of_day + earliest - _NIGHT_ENDS) // DAY, 0) + 1
    return nights * DAY + _NIGHT_ENDS - times_of_day
