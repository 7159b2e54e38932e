"""Opening hours in OpenStreetMap's syntax.

`tokens`, `spans` and `parsing` read a text into the rules of a `schedule`, whose `days` select dates.
A `timetable` is a schedule at a place, with that place's clock and holidays.
"""

from cdgrs.hours.moments import Moment, parse_moment
from cdgrs.hours.parsing import is_hours
from cdgrs.hours.regions import is_zone
from cdgrs.hours.timetable import Timetable, timetable_of

__all__ = ["Moment", "Timetable", "is_hours", "is_zone", "parse_moment", "timetable_of"]
