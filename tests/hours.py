"""Asking about one place's hours."""

import numpy as np

from cdgrs_domain.data.hours import HoursTable


def is_open(timetable, moment, minutes=0):
    """Return True, False, or None for unknown."""
    table = HoursTable()
    table.reserve(1)
    table.put(0, timetable)
    (state,) = table.opening(np.arange(1), moment, minutes)
    return None if np.isnan(state) else bool(state)
