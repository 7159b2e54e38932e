"""Typed times, read on the clock of the places."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from cdgrs.client import Client
from cdgrs.errors import CdgrsError, invalid
from cdgrs.hours import parse_moment
from cdgrs.hours.moments import on_clock
from cdgrs.hours.regions import zone_at

_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)", re.ASCII)
_ITEMS_READ = 100


def read_time(flag: str, text: str, zone: str, since: datetime) -> datetime:
    """Read "10:00", "Saturday 10:00" or an ISO 8601 time. The first two mean the next from `since` on."""
    there = ZoneInfo(zone)
    if bare := _TIME_OF_DAY.fullmatch(text.strip()):
        local = since.astimezone(there).replace(second=0, microsecond=0)
        same_day = datetime.combine(local, time(int(bare[1]) % 24, int(bare[2])), there)
        return same_day if same_day >= local else same_day + timedelta(days=1)
    try:
        moment = parse_moment(text, flag)
    except CdgrsError:
        raise invalid(
            flag, 'must be a time such as "10:00", "Saturday 10:00" or "2027-01-09T10:00"'
        ) from None
    if moment.weekday is not None:
        moment = moment._replace(when=since)
    elif moment.when.tzinfo:
        return moment.when
    shown = on_clock(moment, zone)
    assert shown
    return shown.replace(tzinfo=there)


def likely_zone(client: Client, domain: str, start_points: list[tuple[float, float]]) -> str:
    """Return the zone of the start, or else of some place of the domain."""
    if start_points and (zone := zone_at(*start_points[0])):
        return zone
    for item in client.list_items(domain, page_size=_ITEMS_READ).items:
        if item.HasField("position"):
            return item.time_zone or zone_at(item.position.latitude, item.position.longitude) or str(UTC)
    return str(UTC)
