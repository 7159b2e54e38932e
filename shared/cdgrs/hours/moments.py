"""The time that a query asks about."""

import re
from datetime import UTC, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from cdgrs.errors import invalid

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKLY = re.compile(r"([a-z]{2,9}),? +([01]?\d|2[0-3]):([0-5]\d)", re.ASCII)
_DATED = re.compile(r"\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d")


class Moment(NamedTuple):
    """An instant, a time on each place's own clock, or the first `weekday` at `clock` from an instant on."""

    when: datetime
    weekday: int | None = None
    clock: time = time()


def parse_moment(text: str, field: str) -> Moment:
    """Read "2027-01-08T18:00:00Z", "2027-01-08T23:30" or "Friday 23:30"."""
    text = text.strip()
    if weekly := _WEEKLY.fullmatch(text.lower()):
        for weekday, name in enumerate(WEEKDAYS):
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


def on_clock(moment: Moment, zone: str | None) -> datetime | None:
    """Return what the clocks of a zone show. That is unknown for an instant without a zone."""
    when, weekday, clock = moment
    if weekday is not None:
        today = when.astimezone(ZoneInfo(zone or "UTC")).date()
        return datetime.combine(today + timedelta(days=(weekday - today.weekday()) % 7), clock)
    if when.tzinfo is None:
        return when
    return when.astimezone(ZoneInfo(zone)).replace(tzinfo=None) if zone else None
