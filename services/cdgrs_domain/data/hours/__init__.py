"""Every item's opening hours as arrays, so that a query tests many places at once.

`rules` compiles a schedule and follows it, `dates` remembers what holidays and date ranges say of a day,
`clocks` lays a stretch of time on a zone's clock, and `table` joins them.
"""

from cdgrs_domain.data.hours.table import HoursTable, Intervals

__all__ = ["HoursTable", "Intervals"]
