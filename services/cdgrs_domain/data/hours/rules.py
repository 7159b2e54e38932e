"""A schedule's rules as intervals of a day, and the compiled code that follows them through time.

`cdgrs.hours.schedule` says what a rule does to what is said of a minute. That is tabulated here. Where
something is in doubt several things may have been said, so the state is a set of those, a bit for each.
"""

from functools import lru_cache
from itertools import product

import numpy as np
from numba import njit

from cdgrs.hours.days import EVERY_DAY, Days
from cdgrs.hours.schedule import Joint, Openness, Rule, Schedule
from cdgrs.hours.spans import DAY, Span
from cdgrs_domain.data.hours.clocks import NO_CLOCK
from cdgrs_domain.data.hours.dates import ASKED, MAYBE, NO, selects
from cdgrs_domain.data.lines import Lines

CLOSED, UNKNOWN, OPEN, UNANSWERED = 0, 1, 2, -1
SPAN_COLUMNS = 4  # start, end, whether it is sure, and its rule's kind or _GOES_ON
_GOES_ON = -1  # The rule has another span.

_SAID = list(product(Openness, Openness))
_KINDS = list(product(Joint, Openness, (False, True)))
_NOTHING_SAID = 1 << _SAID.index((Openness.UNSAID, Openness.UNSAID))
_SAID_OPEN = sum(1 << n for n, said in enumerate(_SAID) if max(said) is Openness.OPEN)
_SAID_CLOSED = sum(1 << n for n, said in enumerate(_SAID) if max(said) <= Openness.CLOSED)


def _effects() -> np.ndarray:
    """Return kinds of rule × the eve or the day × whether it covers the minute × what was said: a bit."""
    effects = np.zeros((len(_KINDS), 2, 2, len(_SAID)), np.int64)
    for kind, whose, covered, before in np.ndindex(effects.shape):
        joint, state, has_spans = _KINDS[kind]
        rule = Rule(joint, EVERY_DAY, (Span(0, DAY),) * has_spans, state)
        effects[kind, whose, covered, before] = 1 << _SAID.index(
            rule.applied(_SAID[before], whose, bool(covered))
        )
    return effects


EFFECTS = _effects()


@lru_cache(maxsize=2**12)
def compiled(schedule: Schedule | None) -> tuple[list[Days], np.ndarray]:
    """Return the days and the columns of each span, in the rules' order."""
    days, columns = [], []
    for rule in schedule.rules if schedule else ():
        kind = _KINDS.index((rule.joint, rule.state, bool(rule.spans)))
        *earlier, last = rule.spans or (Span(0, DAY),)
        columns += [(*span, _GOES_ON) for span in earlier] + [(*last, kind)]
        days += [rule.days] * (len(earlier) + 1)
    return days, np.array(columns, np.int16).reshape(-1, SPAN_COLUMNS)


@njit(cache=True)
def worst_states(
    lines: Lines, answers: np.ndarray, effects: np.ndarray, rows: np.ndarray, clocks: np.ndarray, minutes: int
) -> np.ndarray:
    """Return each row's least state in so many minutes on its clock."""
    worst = np.full(len(rows), OPEN, np.int8)
    for n, row in enumerate(rows):
        minute = 0
        while minute < minutes and worst[n] > CLOSED:
            state, minute = _stretch(lines, answers, effects, row, clocks[n], minute, minutes)
            worst[n] = min(worst[n], state)
    return worst


@njit(cache=True)
def runs(
    lines: Lines,
    answers: np.ndarray,
    effects: np.ndarray,
    rows: np.ndarray,
    clocks: np.ndarray,
    minutes: int,
    least: int,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Return the runs in at least that state, as offsets by row and bounds, and whether all is answered."""
    offsets, bounds, answered = np.zeros(len(rows) + 1, np.int64), [0][:0], True
    for n, row in enumerate(rows):
        minute, inside = 0, False
        while minute < minutes:
            state, until = _stretch(lines, answers, effects, row, clocks[n], minute, minutes)
            answered &= state != UNANSWERED
            if inside != (state >= least):
                inside = not inside
                bounds.append(minute)
            minute = until
        if inside:
            bounds.append(minutes)
        offsets[n + 1] = len(bounds) // 2
    return offsets, np.array(bounds, np.int32), answered


@njit(cache=True, inline="always")
def _stretch(
    lines: Lines,
    answers: np.ndarray,
    effects: np.ndarray,
    row: int,
    clock: np.ndarray,
    minute: int,
    minutes: int,
) -> tuple[int, int]:
    """Return the state in one minute of the window, and a later minute until which it lasts."""
    start, jumps_after, jump = clock[0], clock[1], clock[2]
    if start == NO_CLOCK or not lines.length[row]:
        return UNKNOWN, minutes
    local, end = (start + minute, jumps_after) if minute < jumps_after else (start + minute + jump, minutes)
    day, now = divmod(local, DAY)
    possible, lasts, answered = _NOTHING_SAID, DAY - now, True
    first_turn = 1  # The eve has no say until one of its spans reaches this minute.
    eve_cover = day_cover = CLOSED
    for entry in range(lines.start[row], lines.start[row] + lines.length[row]):
        opens, closes = lines.values[entry, 0] - now, lines.values[entry, 1] - now
        for bound in (opens, closes, opens - DAY, closes - DAY):
            if 0 < bound < lasts:
                lasts = bound
        cover, kind = OPEN if lines.values[entry, 2] else UNKNOWN, lines.values[entry, 3]
        if opens <= DAY < closes:
            eve_cover, first_turn = max(eve_cover, cover), 0
        if opens <= 0 < closes:
            day_cover = max(day_cover, cover)
        if kind != _GOES_ON:
            for whose in range(first_turn, 2):
                applies = selects(answers, lines.indices[entry], day - 1 + whose)
                answered &= applies != ASKED
                if applies != NO:
                    after = _applied(effects, kind, whose, day_cover if whose else eve_cover, possible)
                    possible = after | possible if applies == MAYBE else after
            eve_cover = day_cover = CLOSED
    state = OPEN if not possible & ~_SAID_OPEN else CLOSED if not possible & ~_SAID_CLOSED else UNKNOWN
    return state if answered else UNANSWERED, min(minute + lasts, end)


@njit(cache=True, inline="always")
def _applied(effects: np.ndarray, kind: int, whose: int, cover: int, possible: int) -> int:
    """A cover that is UNKNOWN is followed both ways."""
    after = said = 0
    while possible >> said:
        if possible >> said & 1:
            if cover != OPEN:
                after |= effects[kind, whose, 0, said]
            if cover != CLOSED:
                after |= effects[kind, whose, 1, said]
        said += 1
    return after
