"""When each item is open."""

from typing import NamedTuple

import numpy as np

from cdgrs.hours import Moment, Timetable
from cdgrs.hours.spans import DAY
from cdgrs_domain.data.hours import rules
from cdgrs_domain.data.hours.clocks import Clock, clock_of
from cdgrs_domain.data.hours.dates import DateSelectors
from cdgrs_domain.data.lines import GrowingLines, resized
from cdgrs_domain.data.numbering import Numbering

LONGEST_WINDOW = 7 * DAY
_AS_NUMBERS = np.array([0, np.nan, 1], np.float32)  # closed, unknown, open


class Intervals(NamedTuple):
    """The nth item's are `offsets[n]` to `offsets[n + 1]`: in order, and never touching.

    They are in minutes since the window began, which pass evenly also when clocks change. An end is excluded.
    """

    offsets: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


class HoursTable:
    """Hours by item row, compiled as they are written. It keeps nothing of those that no item has now."""

    def __init__(self) -> None:
        self._spans = GrowingLines.empty(np.zeros((0, rules.SPAN_COLUMNS), np.int16))
        self._selectors = DateSelectors()
        self._zones: Numbering[str | None] = Numbering()  # There are only some hundreds, so none is released.
        self._zones.hold(None)
        self._zone_of = np.zeros(0, np.int16)

    def reserve(self, n_rows: int) -> None:
        """Add rows with unknown hours, up to this many."""
        self._spans.reserve(n_rows)
        self._zone_of = resized(self._zone_of, n_rows)

    def put(self, row: int, timetable: Timetable) -> None:
        days, spans = rules.compiled(timetable.schedule)
        selectors = [self._selectors.hold(each, timetable.country) for each in days]
        for selector in self._spans.lines.line(row)[0].tolist():
            self._selectors.release(selector)
        self._spans.set(row, np.array(selectors, np.int32), spans)
        self._zone_of[row] = self._zones.hold(timetable.zone)

    def opening(self, rows: np.ndarray, start: Moment, minutes: int = 0) -> np.ndarray:
        """Return for each row 1 if it is open for a whole visit, 0 if closed for any of it, and else NaN."""
        minutes = max(minutes, 1)
        asked = rules.EFFECTS, rows.astype(np.int64, copy=False), self._clocks(rows, start, minutes), minutes
        while True:
            states = rules.worst_states(self._spans.lines, self._selectors.answers, *asked)
            if rules.UNANSWERED not in states:
                return _AS_NUMBERS[states]
            self._selectors.answer()

    def intervals(self, rows: np.ndarray, start: Moment, minutes: int, keep_unknown: bool) -> Intervals:
        """Return when the rows are open in a window. With `keep_unknown`, when they may be."""
        asked = rules.EFFECTS, rows.astype(np.int64, copy=False), self._clocks(rows, start, minutes), minutes
        least = rules.UNKNOWN if keep_unknown else rules.OPEN
        while True:
            offsets, bounds, answered = rules.runs(self._spans.lines, self._selectors.answers, *asked, least)
            if answered:
                return Intervals(offsets, bounds[0::2].copy(), bounds[1::2].copy())
            self._selectors.answer()

    def times_of_day(self, rows: np.ndarray, moment: Moment) -> np.ndarray:
        """Return the minutes since midnight on each row's clock, which only one with hours has."""
        return self._clocks(rows, moment, 0)[:, 0] % DAY

    def _clocks(self, rows: np.ndarray, start: Moment, minutes: int) -> np.ndarray:
        if minutes > LONGEST_WINDOW:
            raise ValueError("a window is at most a week long")
        zones = self._zone_of[rows]
        clocks = np.zeros((len(self._zones), len(Clock._fields)), np.int64)
        for zone in np.flatnonzero(np.bincount(zones)).tolist():
            clocks[zone] = clock_of(self._zones.key(zone), start, minutes)
        return clocks.take(zones, axis=0)
