"""A schedule at a place."""

from datetime import date
from typing import NamedTuple

from cdgrs.hours import regions
from cdgrs.hours.parsing import read_schedule
from cdgrs.hours.schedule import Schedule


class Timetable(NamedTuple):
    """Places with equal timetables are open at the same moments. None is unknown, or not needed."""

    schedule: Schedule | None = None
    zone: str | None = None
    country: str | None = None


def timetable_of(hours: str, time_zone: str = "", position: tuple[float, ...] | None = None) -> Timetable:
    """Do ahead of any query all that does not depend on its moment.

    The given zone is surer of the clock, and the position of the country.
    """
    if (schedule := read_schedule(hours)) is None:
        return Timetable()
    zone = time_zone or (regions.zone_at(*position) if position else None)
    if not schedule.names_holidays:
        return Timetable(schedule, zone)
    country = (regions.country_at(*position) if position else None) or regions.country_of(zone)
    regions.is_public_holiday(date.today(), country)  # This loads the year's calendar.
    return Timetable(schedule, zone, country)
