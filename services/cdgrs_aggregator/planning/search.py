"""The best plans for a day, within a fixed amount of work.

A first pass takes the first plan that it comes upon, and a second tries all that could be better. Mostly that
is soon done. If not, it has seen only one corner of the day, so further passes look everywhere for a plan
that is better by a margin, which shrinks until the work is used up. A unit of work is some nanoseconds.
"""

import math
from typing import NamedTuple

import numpy as np

from cdgrs_aggregator.planning.branching import BEGIN, ENTRY, KM, MINUTES, STEP_WIDTH, Rivals, descend
from cdgrs_aggregator.planning.day import Day, Route
from cdgrs_aggregator.planning.layers import Layers, lay_out

WORK_TO_FIND = 100_000_000
_WORK_TO_IMPROVE = 500_000
_WORK_FOR_ANOTHER = 200_000
_FEW_COMBINATIONS = 1_000_000  # Up to so many, every plan is the best that there is.
_SHRINK = 0.5
_LEAST_MARGIN = 1e-9


class Found(NamedTuple):
    """Best first. If there is none, `sure` says whether none exists, or the search gave up."""

    routes: list[Route]
    sure: bool = True


def find_plans(day: Day, n_plans: int) -> Found:
    """At the stops that leave a choice, any two plans share fewer than half of their places."""
    if (layers := lay_out(day)) is None:
        return Found([])
    sizes = np.diff(layers.starts)
    free, few = sizes > 1, math.prod(sizes.tolist()) <= _FEW_COMBINATIONS
    rivals = _no_rivals(layers)._replace(most=(int(free.sum()) - 1) // 2)
    routes: list[Route] = []
    while len(routes) < (n_plans if free.any() else 1):
        path = np.empty((len(sizes), STEP_WIDTH))
        to_improve = WORK_TO_FIND if few else _WORK_FOR_ANOTHER if routes else _WORK_TO_IMPROVE
        to_find = max(to_improve, WORK_TO_FIND // 100) if routes else WORK_TO_FIND
        worth, ceiling, left = descend(layers, rivals, path, -math.inf, math.inf, to_find)
        if worth == -math.inf:
            return Found(_best_first(routes), left >= 0)
        worth = _improve(layers, rivals, path, worth, ceiling, to_improve)
        entries, begins, travel = (path[:, column].astype(np.int64) for column in (ENTRY, BEGIN, MINUTES))
        routes.append(Route(layers.rows[entries], begins, path[:, KM], travel, worth / len(sizes)))
        held = np.isin(layers.places, layers.places[entries[free]]) & np.repeat(free, sizes)
        rivals = rivals._replace(holds=np.ascontiguousarray(np.column_stack([rivals.holds, held])))
    return Found(_best_first(routes))


def _improve(
    layers: Layers, rivals: Rivals, path: np.ndarray, worth: float, ceiling: float, work: int
) -> float:
    """Replace the path by better ones, and return the worth of the last. None is above the ceiling."""
    worth, _, left = descend(layers, rivals, path, worth, _LEAST_MARGIN, work)
    if left >= 0:
        return worth
    margin = math.inf
    while work >= 0 and (margin := _SHRINK * min(margin, ceiling - worth)) > _LEAST_MARGIN:
        worth, ceiling, work = descend(layers, rivals, path, worth, margin, work)
    return worth


def has_plan(day: Day, work: int) -> bool:
    """Say whether so much work finds any plan."""
    if (layers := lay_out(day, any_plan=True)) is None:
        return False
    path = np.empty((len(day.minutes), STEP_WIDTH))
    return bool(descend(layers, _no_rivals(layers), path, -math.inf, math.inf, work)[0] > -math.inf)


def _no_rivals(layers: Layers) -> Rivals:
    return Rivals(np.zeros((len(layers.rows), 0), np.int64), 0)


def _best_first(routes: list[Route]) -> list[Route]:
    """A search that was cut short may find the better plan later."""
    return sorted(routes, key=lambda route: -round(route.score, 9))
