"""Why a day whose stops all have candidates has no plan."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cdgrs.candidates import BeginTimes
from cdgrs_aggregator.planning.day import Day, Obstacle, Window
from cdgrs_aggregator.planning.search import WORK_TO_FIND, has_plan

_WORK = WORK_TO_FIND // 8
_ANY_TIME = 2**29


def find_obstacle(day: Day) -> Obstacle:
    """Add the conditions one by one. Name the first that leaves no plan, and the stop where it does."""
    condition, blocked = next(
        ((name, looser) for name, looser in _looser_days(day) if not has_plan(looser, _WORK)), ("budget", day)
    )
    stops = range(len(day.minutes) - 1)
    return Obstacle(
        bisect_left(stops, True, key=lambda s: not has_plan(_until(blocked, s), _WORK)), condition
    )


def _looser_days(day: Day) -> Iterator[tuple[str, Day]]:
    day = replace(day, budget=math.inf)
    timeless = _always_open(day, [Window(0, _ANY_TIME)] * len(day.minutes))
    yield "max_leg_km", replace(timeless, distinct=False)
    yield "repeat", timeless
    yield "time", _always_open(day, day.windows)
    yield "hours", day


def _always_open(day: Day, windows: Sequence[Window]) -> Day:
    opened = [
        stop._replace(begins=BeginTimes.throughout(len(stop.places), *window))
        for stop, window in zip(day.candidates, windows, strict=True)
    ]
    return replace(day, candidates=opened, windows=windows)


def _until(day: Day, stop: int) -> Day:
    kept = slice(stop + 1)
    return replace(day, candidates=day.candidates[kept], minutes=day.minutes[kept], windows=day.windows[kept])
