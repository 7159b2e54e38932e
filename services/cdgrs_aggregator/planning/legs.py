"""Legs between points, which are unit vectors, in compiled code."""

import math

import numpy as np
from numba import njit

from cdgrs.earth import EARTH_RADIUS_KM

_LEAF = 8  # points in one of the tree's smallest boxes
_DEEPEST = 64
_ROUNDING = 1e-9  # of a minute


def squared_chord_of(km: float) -> float:
    """Return what `squared_chord` gives for two points so far apart."""
    angle = km / EARTH_RADIUS_KM
    return (2 * math.sin(angle / 2)) ** 2 if angle < math.pi else math.inf


@njit(cache=True, inline="always")
def squared_chord(points: np.ndarray, one: int, others: np.ndarray, other: int) -> float:
    x, y = points[one, 0] - others[other, 0], points[one, 1] - others[other, 1]
    z = points[one, 2] - others[other, 2]
    return x * x + y * y + z * z


@njit(cache=True, inline="always")
def km_of(squared: float) -> float:
    return 2 * EARTH_RADIUS_KM * math.asin(min(math.sqrt(squared) / 2, 1.0))


@njit(cache=True, inline="always")
def whole_minutes(km: float, minutes_per_km: float) -> int:
    return math.ceil(km * minutes_per_km - _ROUNDING)


@njit(cache=True, nogil=True)
def best_onward(
    points: np.ndarray,
    targets: np.ndarray,
    values: np.ndarray,
    longest: float,
    minutes_per_km: float,
    per_minute: float,
) -> np.ndarray:
    """Return for each point the most of value − per_minute × travel over the targets in reach, or −∞.

    `longest` is a squared chord. Travel goes by the chord, so the result is never too low. It is quick if
    targets that are near each other are mostly side by side.
    """
    boxes, tops = _tree(targets, values)
    n_leaves, rate = len(tops) // 2, EARTH_RADIUS_KM * minutes_per_km
    result, stack, winner = np.empty(len(points)), np.empty(_DEEPEST, np.int64), 0
    for point in range(len(points)):
        best, squared = -np.inf, squared_chord(points, point, targets, winner)
        if squared <= longest:  # The last point's winner is likely to be good for this one.
            best = values[winner] - per_minute * whole_minutes(math.sqrt(squared), rate)
        stack[0], size = 1, 1
        while size:
            size -= 1
            node, squared = stack[size], 0.0
            if tops[node] <= best:
                continue
            for axis in range(3):
                at = points[point, axis]
                squared += max(boxes[node, 0, axis] - at, at - boxes[node, 1, axis], 0.0) ** 2
            if squared > longest or tops[node] - per_minute * whole_minutes(math.sqrt(squared), rate) <= best:
                continue
            if node < n_leaves:
                better = 2 * node + (tops[2 * node + 1] > tops[2 * node])
                stack[size], stack[size + 1], size = better ^ 1, better, size + 2
                continue
            first = (node - n_leaves) * _LEAF
            for target in range(first, min(first + _LEAF, len(targets))):
                if values[target] > best:
                    squared = squared_chord(points, point, targets, target)
                    value = values[target] - per_minute * whole_minutes(math.sqrt(squared), rate)
                    if squared <= longest and value > best:
                        best, winner = value, target
        result[point] = best
    return result


@njit(cache=True)
def _tree(points: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's two corners and its largest value. Node n has the children 2n and 2n + 1."""
    n_leaves = 1
    while n_leaves * _LEAF < len(points):
        n_leaves *= 2
    boxes, tops = np.empty((2 * n_leaves, 2, 3)), np.empty(2 * n_leaves)
    for node in range(2 * n_leaves):
        tops[node] = -np.inf
        for axis in range(3):
            boxes[node, 0, axis], boxes[node, 1, axis] = np.inf, -np.inf
    for point in range(len(points)):
        node = n_leaves + point // _LEAF
        tops[node] = max(tops[node], values[point])
        for axis in range(3 if values[point] > -np.inf else 0):
            boxes[node, 0, axis] = min(boxes[node, 0, axis], points[point, axis])
            boxes[node, 1, axis] = max(boxes[node, 1, axis], points[point, axis])
    for node in range(n_leaves - 1, 0, -1):
        tops[node] = max(tops[2 * node], tops[2 * node + 1])
        for axis in range(3):
            boxes[node, 0, axis] = min(boxes[2 * node, 0, axis], boxes[2 * node + 1, 0, axis])
            boxes[node, 1, axis] = max(boxes[2 * node, 1, axis], boxes[2 * node + 1, 1, axis])
    return boxes, tops
