"""A stretch of time, as the clocks of one zone show it."""

from bisect import bisect_left
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cdgrs.hours.moments import Moment, on_clock
from cdgrs.hours.spans import DAY, HOUR

NO_CLOCK = -1
_MINUTE = timedelta(minutes=1)


class Clock(NamedTuple):
    """It starts at `start`, and after `jumps_after` minutes daylight saving moves it by `jump`."""

    start: int  # the date's ordinal × DAY + the minute of the day, or NO_CLOCK
    jumps_after: int
    jump: int = 0


@lru_cache(maxsize=2**12)
def clock_of(zone: str | None, moment: Moment, minutes: int) -> Clock:
    """In at most a week, clocks change at most once. A local time that comes twice means the first."""
    if (local := on_clock(moment, zone)) is None:
        return Clock(NO_CLOCK, minutes)
    start = local.toordinal() * DAY + local.hour * HOUR + local.minute
    if zone is None:
        return Clock(start, minutes)
    there = ZoneInfo(zone)
    instant = local.replace(tzinfo=there).astimezone(UTC)

    def shown(minute: int) -> datetime:
        return (instant + minute * _MINUTE).astimezone(there).replace(tzinfo=None)

    def moved(minute: int) -> int:
        return (shown(minute) - shown(0)) // _MINUTE - minute

    if not (jump := moved(minutes)):
        return Clock(start, minutes)
    return Clock(start, bisect_left(range(minutes), True, key=lambda minute: moved(minute) != 0), jump)
