"""Whether a place is open, from opening hours in OpenStreetMap's syntax.

A night belongs to the day on which it begins: "Fr 18:00-02:00; Sa 12:00-23:00" is open on Saturday
at 01:00, and "Mo-Su 18:00-02:00; Fr off" is not. `opening-hours-py` answers the reverse, so it is
never shown a span that passes midnight. Public holidays are not known, and count as ordinary days.
"""

import re
from datetime import UTC, datetime, time, timedelta
from functools import cache, lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

import opening_hours
from opening_hours import OpeningHours, State

from cdgrs.errors import invalid

_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKLY = re.compile(r"([a-z]{2,9}),? +([01]?\d|2[0-3]):([0-5]\d)", re.ASCII)
_DATED = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d")

# These read the library's own spelling of an expression, which is regular.
_SPAN = re.compile(r"(\d\d:\d\d)(?:-(\d\d):(\d\d))?\+?(?:/[\d:]+)?")
_COMMENT = re.compile(r'(:\d\d\+?|closed|unknown|open)? "[^"]*"')
_SUN = re.compile("dawn|sunrise|sunset|dusk")

# The hours after midnight are kept as spans of the day before. The syntax has no empty span, so the
# day's last minutes are set aside: one stands for "nothing", and one is reached only by all-day rules.
_LATEST_END, _ALL_DAY_ONLY, _NOTHING = "23:58", time(23, 58), "23:59-24:00"


class Moment(NamedTuple):
    """An instant, a time on each place's own clock, or the first `weekday` at `clock` from an instant on."""

    when: datetime
    weekday: int | None = None
    clock: time = time()


class _Schedule(NamedTuple):
    day: OpeningHours
    night: OpeningHours


def parse_moment(text: str, field: str) -> Moment:
    """Read "2027-01-08T18:00:00Z", "2027-01-08T23:30" or "Friday 23:30"."""
    text = text.strip()
    if weekly := _WEEKLY.fullmatch(text.lower()):
        for weekday, name in enumerate(_DAYS):
            if name.startswith(weekly[1]):
                now = datetime.now(UTC)
                # Every zone's day begins on a quarter of an hour, and equal moments share cached answers.
                now = now.replace(minute=now.minute // 15 * 15, second=0, microsecond=0)
                return Moment(now, weekday, time(int(weekly[2]), int(weekly[3])))
    try:
        if _DATED.match(text) and 1970 <= (when := datetime.fromisoformat(text.upper())).year < 9000:
            return Moment(when.replace(second=0, microsecond=0))
    except ValueError:
        pass
    raise invalid(field, 'must be a time such as "Friday 23:30", "2027-01-08T23:30" or "2027-01-08T18:00Z"')


def is_zone(name: str) -> bool:
    """Say whether a name is an IANA time zone."""
    return name in _zones()


def is_hours(hours: str) -> bool:
    """Say whether a text is in the syntax of opening hours."""
    return _spelt_out(hours) is not None


@lru_cache(maxsize=2**14)
def zone_of(time_zone: str, latitude: float | None, longitude: float | None) -> str | None:
    """Return the zone that was given, or else the zone at a position."""
    if time_zone or latitude is None or longitude is None:
        return time_zone or None
    from tzfpy import get_tz  # Its map takes memory that most processes never need.

    found = get_tz(longitude, latitude)
    return found if is_zone(found) else None


@lru_cache(maxsize=2**15)
def is_open(hours: str, zone: str | None, moment: Moment) -> bool | None:
    """Say whether a place is open.

    It is unknown (None) without hours, for an instant without a zone, where the hours say "unknown"
    or give only a comment, and where they depend on the sun.
    """
    schedule, local = _schedule(hours), _on_clock(moment, zone)
    if schedule is None or local is None:
        return None
    states = [schedule.day.state(local)[0]]
    eve = local - timedelta(days=1)
    night = schedule.night.state(eve)[0]
    if eve.time() < _ALL_DAY_ONLY and night != schedule.night.state(datetime.combine(eve, _ALL_DAY_ONLY))[0]:
        states.append(night)
    return True if State.OPEN in states else None if State.UNKNOWN in states else False


def _on_clock(moment: Moment, zone: str | None) -> datetime | None:
    when, weekday, clock = moment
    if weekday is not None:
        today = when.astimezone(ZoneInfo(zone or "UTC")).date()
        return datetime.combine(today + timedelta(days=(weekday - today.weekday()) % 7), clock)
    if when.tzinfo is None:
        return when
    return when.astimezone(ZoneInfo(zone)).replace(tzinfo=None) if zone else None


@cache
def _zones() -> set[str]:
    return available_timezones() - {"localtime"}


@lru_cache(maxsize=2**12)
def _spelt_out(hours: str) -> str | None:
    try:
        return str(OpeningHours(hours))
    except opening_hours.ParserError:  # type: ignore[attr-defined]
        return None


@lru_cache(maxsize=2**12)
def _schedule(hours: str) -> _Schedule | None:
    text = _COMMENT.sub(lambda comment: comment[1] or " unknown", _spelt_out(hours) or "")
    if not text or _SUN.search(text):
        return None
    day, night = _SPAN.sub(_until_midnight, text), _SPAN.sub(_after_midnight, text)
    return _Schedule(OpeningHours(day), OpeningHours(night)) if is_hours(day) and is_hours(night) else None


def _end_next_day(span: re.Match[str]) -> str | None:
    start, hour, minute = span.groups()
    if hour is None or start < f"{hour}:{minute}" <= "24:00":
        return None
    return min(f"{int(hour) - 24 if int(hour) >= 24 else int(hour):02}:{minute}", _LATEST_END)


def _until_midnight(span: re.Match[str]) -> str:
    return span[0] if _end_next_day(span) is None else f"{span[1]}-24:00"


def _after_midnight(span: re.Match[str]) -> str:
    end = _end_next_day(span)
    return _NOTHING if end in (None, "00:00") else f"00:00-{end}"
