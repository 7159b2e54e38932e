"""Which places of a day are members' own favourites, among those that could fill each stop."""

from collections.abc import Sequence

import numpy as np

from cdgrs.giving_way import favourite_count
from cdgrs_aggregator.planning.day import Day, Route


def mark_favourites(day: Day) -> list[np.ndarray]:
    """Return candidates × members for each stop. One that leaves no choice has no favourite."""
    marks = []
    for stop in day.candidates:
        count = favourite_count(len(stop.places))
        least = np.partition(stop.shares, -count, axis=0)[-count]
        marks.append((stop.shares >= least) & (stop.shares > 0) & (len(stop.places) > 1))
    return marks


def has_favourite(marks: Sequence[np.ndarray], route: Route) -> np.ndarray:
    """Say for each member whether any stop of a plan is a favourite of theirs."""
    return np.any([stop[pick] for stop, pick in zip(marks, route.picks, strict=True)], axis=0)
