"""Which dates a rule is for, as a number that compiled code can test.

A number below WEEKLY is a set of weekdays, a bit for each. Any other stands for a selector that needs a
calendar, such as `PH` or `Apr-Oct Sa`. Python is asked about each selector and date once, and only when a
query comes upon them, however many places share the selector.
"""

from datetime import date

import numpy as np
from numba import njit

from cdgrs.hours.days import Days, Weekdays
from cdgrs_domain.data.lines import resized
from cdgrs_domain.data.numbering import Numbering

WEEKLY = 1 << 7
NO, YES, MAYBE, ASKED = range(4)
_ANSWERS = 4
_DATES_KEPT = 32  # for each selector; more than one query can span


class DateSelectors:
    """`answers` is selectors × dates kept: a date's ordinal × 4 + the answer, at its ordinal modulo those."""

    def __init__(self) -> None:
        self.answers = np.zeros((0, _DATES_KEPT), np.int32)
        self._selectors: Numbering[tuple[Days, str | None]] = Numbering()

    def hold(self, days: Days, country: str | None) -> int:
        if isinstance(days, Weekdays):
            return sum(1 << weekday for weekday in days.numbers)
        number = self._selectors.hold((days, country))
        if number >= len(self.answers):
            self.answers = resized(self.answers, number + 1)
        if self._selectors.holders(number) == 1:
            self.answers[number] = 0
        return WEEKLY + number

    def release(self, selector: int) -> None:
        if selector >= WEEKLY:
            self._selectors.release(selector - WEEKLY)

    def answer(self) -> None:
        """Look up all that `selects` was asked and did not know."""
        answers = self.answers.reshape(-1)
        for place in np.flatnonzero(answers & ASKED == ASKED).tolist():
            (days, country), day = self._selectors.key(place // _DATES_KEPT), int(answers[place]) // _ANSWERS
            included = days.include(date.fromordinal(day), country)
            answers[place] = day * _ANSWERS + (MAYBE if included is None else included)


@njit(cache=True, inline="always")
def selects(answers: np.ndarray, selector: int, day: int) -> int:
    """Return NO, YES or MAYBE for a date's ordinal. ASKED means that `answer` must be called first."""
    if selector < WEEKLY:
        return selector >> (day - 1) % 7 & 1  # Ordinal 1 is a Monday.
    number, slot = selector - WEEKLY, day % _DATES_KEPT
    if answers[number, slot] // _ANSWERS != day:
        answers[number, slot] = day * _ANSWERS + ASKED
    return answers[number, slot] % _ANSWERS
