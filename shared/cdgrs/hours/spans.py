"""A range of times, such as "18:00-02:00", "9am-5pm" or "18:00+", as minutes since its day began."""

import re
from functools import lru_cache
from typing import NamedTuple

HOUR = 60
DAY = 24 * HOUR
_NOON = 12 * HOUR

# A place with an open end is taken to be open for an hour. It may be for ten, and in any case until midnight.
_OPEN_END_SURE, _OPEN_END_LONGEST = HOUR, 10 * HOUR
_LATEST_NIGHT = 4 * HOUR  # "9:00-5:00" may end in the afternoon, but "10:00-2:00" is how bars write it.

_SUN = r"(?:dawn|sunrise|sunset|dusk)"
_CLOCK = r"(?:(?:[01]\d|2[0-4])[0-5]\d|\d\d?(?:[:.h][0-5]\d(?::00)?)?)(?!\d)(?: ?(?:[ap]\.?m\b\.?|h\b))?"
_TIME = rf"(?:(?:12 ?)?(?:noon|midnight)|{_CLOCK}|{_SUN}|\( ?{_SUN} ?[+-] ?\d\d?:\d\d ?\))"
PATTERN = (
    rf"(?P<start>{_TIME})(?: ?- ?(?P<end>{_TIME}))?(?P<tail> ?\+| ?-(?: ?late)?| ?/ ?[\d:]+(?![\d:]* ?-))?"
)
_DIGITS = re.compile(r"(\d\d?)[:.h]?(\d\d)?(?::00)? ?(?:([ap])\.?m\.?|h)?")


class Span(NamedTuple):
    """It includes `start` and not `end`. One that is not `sure` may hold for any part of that time."""

    start: int
    end: int
    sure: bool = True


class _Clock(NamedTuple):
    minutes: int
    has_half: bool  # whether it says am or pm
    is_loose: bool  # whether it could be on a 12-hour clock that does not say which half


@lru_cache(maxsize=2**13)
def read_spans(start: str, end: str | None, tail: str | None) -> list[Span]:
    """Read the groups of PATTERN. Raises ValueError. The list is shared, and must not be changed."""
    if re.search(_SUN, start + (end or "")):
        return [_by_the_sun(start, end, tail)]
    if end is None:
        if "/" in (tail or "") or (not tail and start.isdigit() and len(start) > 2):
            raise ValueError("a number or a date is no time")
        first = _clock(start).minutes
        spans = [Span(first, first + _OPEN_END_SURE, sure=bool(tail))]
    else:
        spans = _between(start, end)
    first, last = spans[0].start, spans[-1].end
    if first > DAY:
        raise ValueError("it starts after its day")
    if tail and "/" in tail:  # These are points in time, such as departures.
        return [Span(first, last, sure=False)]
    if tail or end is None:
        spans.append(Span(first, max(DAY, (last if end else first) + _OPEN_END_LONGEST), sure=False))
    return spans


def may_be_afternoon(time: str) -> bool:
    """Say whether a time such as "2" or "2:30" is as likely to be on a 12-hour clock."""
    return bool(re.fullmatch(r"[1-6](?:[:.]\d\d)?", time))


def _between(start: str, end: str) -> list[Span]:
    opens, closes = _clock(start), _clock(end)
    if opens.has_half or closes.has_half:
        readings = [_span(first, last) for first in _readings(opens) for last in _readings(closes)]
        span = min(readings, key=lambda reading: reading.end - reading.start)
        if span.start == 0 and start.startswith("12") and _NOON < span.end < DAY - 1:  # "12am" may mean noon.
            return [Span(0, _NOON, sure=False), Span(_NOON, span.end)]
        return [span]
    span = _span(opens.minutes, closes.minutes)
    if end.isdigit() and closes.is_loose and may_be_afternoon(start):
        raise ValueError("it may be by day or by night")
    if closes.is_loose and closes.minutes <= opens.minutes < _NOON + HOUR:
        if end.isdigit():
            raise ValueError("it may end by day or by night")
        if _LATEST_NIGHT <= closes.minutes < 10 * HOUR and not start.startswith("0"):
            return [Span(span.start, closes.minutes + _NOON), span._replace(sure=False)]
    return [span]


def _span(first: int, last: int) -> Span:
    return Span(first, last if last > first else last + DAY)


def _readings(clock: _Clock) -> list[int]:
    return [clock.minutes % _NOON, clock.minutes % _NOON + _NOON] if clock.is_loose else [clock.minutes]


def _clock(text: str) -> _Clock:
    if text.endswith(("noon", "midnight")):
        return _Clock(_NOON if text.endswith("noon") else 0, has_half=text.endswith("noon"), is_loose=False)
    digits = _DIGITS.fullmatch(text)
    assert digits
    hour, minute, half = int(digits[1]), int(digits[2] or 0), digits[3]
    if hour * HOUR + minute > (DAY if half else 2 * DAY):
        raise ValueError("no clock shows it")
    if half and hour <= 12:
        hour = hour % 12 + (12 if half == "p" else 0)
    return _Clock(hour * HOUR + minute, bool(half), not half and hour <= 12 and not text.startswith("0"))


def _by_the_sun(start: str, end: str | None, tail: str | None) -> Span:
    """Return all of the time that it may cover, in any season and at any latitude."""
    first = 0 if re.search(_SUN, start) else _clock(start).minutes
    if end is None or tail or re.search("dawn|sunrise", end):
        return Span(first, DAY + _NOON, sure=False)
    if re.search(_SUN, end):
        return Span(first, DAY, sure=False)
    last = _clock(end).minutes
    passes_midnight = last < _NOON and re.search("sunset|dusk", start)
    return Span(first, last + DAY if passes_midnight or not last else last, sure=False)
