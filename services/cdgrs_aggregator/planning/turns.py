"""Plans for a day on which it is one member's turn."""

from dataclasses import replace

import numpy as np

from cdgrs.candidates import Candidates
from cdgrs_aggregator.planning.day import Day, Route
from cdgrs_aggregator.planning.favourites import has_favourite, mark_favourites
from cdgrs_aggregator.planning.search import find_plans, has_plan

_WORK_FOR_A_STOP = 2_000_000


def with_turn(day: Day, routes: list[Route], member: int, n_plans: int) -> list[Route]:
    """Return plans whose first has a favourite of the member, at the stop where that costs the day least.

    If `routes` are such, or no plan is, they stay.
    """
    marks = mark_favourites(day)
    if has_favourite(marks, routes[0])[member]:
        return routes
    rows = [np.flatnonzero(stop[:, member]) for stop in marks]
    days = {n: _narrowed(day, n, own) for n, own in enumerate(rows) if len(own)}
    scores = {n: find_plans(d, 1).routes[0].score for n, d in days.items() if has_plan(d, _WORK_FOR_A_STOP)}
    if not scores:
        return routes
    stop = max(scores, key=scores.__getitem__)
    found = find_plans(days[stop], n_plans).routes
    for route in found:
        route.picks[stop] = rows[stop][route.picks[stop]]
    return found


def _narrowed(day: Day, stop: int, rows: np.ndarray) -> Day:
    candidates = list(day.candidates)
    candidates[stop] = Candidates._make(
        column[rows] if isinstance(column, np.ndarray) else column.take(rows) for column in candidates[stop]
    )
    return replace(day, candidates=candidates)
