"""Where people go: their visits as a few weighted centres, and how near each item is to those.

An area is a row of five numbers: its centre as a point in space, in km from the Earth's centre; the visits
in it; and their mean squared distance from that centre. One visit is an area with no spread.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.user_context import AREA_WIDTH, AREAS, AREAS_PER_USER, Sources
from cdgrs_domain.data.geography import EARTH_RADIUS_KM
from cdgrs_domain.data.matrix import Matrix

VISITS, SPREAD = 3, 4
_FINEST_CELL_KM = 0.05
_CELL_GROWTH = 1.5
_CELLS_PER_AXIS = 2**20  # More than the Earth's diameter holds of the finest.


class Locations(NamedTuple):
    """The items that have a position, and those positions as 3 × items, in km."""

    items: np.ndarray
    coordinates: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray) -> "Locations":
        items = np.flatnonzero(~np.isnan(points[:, 0]))
        return cls(items, np.ascontiguousarray(points.take(items, axis=0).T * EARTH_RADIUS_KM, np.float32))


def areas_of(sources: Sources) -> np.ndarray:
    """Return where one user goes in the other domains."""
    areas = sources.features[:, 0, AREAS].reshape(-1, AREA_WIDTH)
    return areas[areas[:, VISITS] > 0]


def areas_at(points: np.ndarray, visits: np.ndarray | float = 1.0, spread: float = 0.0) -> np.ndarray:
    """Return an area for each unit vector that is known."""
    areas = np.empty((len(points), AREA_WIDTH), np.float32)
    areas[:, :VISITS], areas[:, VISITS], areas[:, SPREAD] = points * EARTH_RADIUS_KM, visits, spread
    return areas.compress(~np.isnan(areas[:, 0]), axis=0)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def closeness(coordinates: np.ndarray, areas: np.ndarray, scales_km: np.ndarray) -> np.ndarray:
    """Return scales × places: Σ visits · h² / (h² + spread + d²) over the areas, at each scale h."""
    sums = np.zeros((len(scales_km), coordinates.shape[1]), np.float32)
    squares = np.empty(coordinates.shape[1], np.float32)
    xs, ys, zs = coordinates[0], coordinates[1], coordinates[2]
    for area in areas:
        x, y, z, visits, spread = area[0], area[1], area[2], area[VISITS], area[SPREAD]
        if visits == 0:
            continue
        for place in range(len(squares)):
            squares[place] = (xs[place] - x) ** 2 + (ys[place] - y) ** 2 + (zs[place] - z) ** 2 + spread
        for n, scale in enumerate(scales_km):
            square, row = np.float32(scale * scale), sums[n]
            for place in range(len(squares)):
                row[place] += visits * square / (square + squares[place])
    return sums


def coarsen(areas: np.ndarray, most: int) -> np.ndarray:
    """Join the areas in each cell of the finest grid that leaves at most so many, in any order."""
    cell_km = _FINEST_CELL_KM
    while len(areas) > most:
        keys = _cell_keys(areas[:, :VISITS] + EARTH_RADIUS_KM, areas.dtype.type(cell_km))
        areas = _joined(areas.astype(np.float64, copy=False), keys, keys.argsort(kind="stable"))
        cell_km *= _CELL_GROWTH
    return areas.astype(np.float32)


@njit(cache=True, nogil=True)
def _cell_keys(coordinates: np.ndarray, cell_km: float) -> np.ndarray:
    keys = np.zeros(len(coordinates), np.int64)
    for n in range(len(keys)):
        for axis in range(VISITS - 1, -1, -1):
            keys[n] = keys[n] * _CELLS_PER_AXIS + math.floor(np.float64(coordinates[n, axis]) / cell_km)
    return keys


@njit(cache=True, nogil=True, error_model="numpy")
def _joined(areas: np.ndarray, keys: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Return one area for each key. `order` sorts them."""
    joined, count, end = np.zeros_like(areas), 0, 0
    while end < len(order):
        start = end
        while end < len(order) and keys[order[end]] == keys[order[start]]:
            joined[count, VISITS] += areas[order[end], VISITS]
            end += 1
        for place in range(start, end):
            n = order[place]
            for axis in range(VISITS):
                joined[count, axis] += areas[n, VISITS] / joined[count, VISITS] * areas[n, axis]
        for place in range(start, end):
            n, square = order[place], 0.0
            for axis in range(VISITS):
                square += (areas[n, axis] - joined[count, axis]) ** 2
            joined[count, SPREAD] += areas[n, VISITS] / joined[count, VISITS] * (areas[n, SPREAD] + square)
        count += 1
    return joined[:count]


@njit(cache=True, nogil=True)
def user_areas(matrix: Matrix, rows: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return users × (AREAS_PER_USER · AREA_WIDTH), with zeros for the areas that a user does not need.

    Each visit becomes an area. When there is one too many, the two whose union spreads least are joined.
    """
    lines, found = matrix.by_user, np.zeros((len(rows), AREAS_PER_USER, AREA_WIDTH), np.float32)
    areas = np.zeros((AREAS_PER_USER + 1, AREA_WIDTH))
    for n, row in enumerate(rows):
        count = 0
        for place in range(lines.start[row], lines.start[row] + lines.length[row]) if row >= 0 else range(0):
            point = points[lines.indices[place]]
            if np.isnan(point[0]):
                continue
            for axis in range(VISITS):
                areas[count, axis] = point[axis] * EARTH_RADIUS_KM
            areas[count, VISITS], areas[count, SPREAD] = 1, 0
            count += 1
            if count > AREAS_PER_USER:
                _join_closest(areas)
                count -= 1
        found[n, :count] = areas[:count]
    return found.reshape(len(rows), AREAS_PER_USER * AREA_WIDTH)


@njit(cache=True, nogil=True)
def _join_closest(areas: np.ndarray) -> None:
    """Join two areas by Ward's rule, which leaves the last row free."""
    least, first, second = np.inf, 0, 1
    for a in range(len(areas)):
        for b in range(a + 1, len(areas)):
            square = 0.0
            for axis in range(VISITS):
                square += (areas[a, axis] - areas[b, axis]) ** 2
            # What joining adds to the sum of squared distances: d² · n_a n_b / (n_a + n_b)
            cost = square / (1 / areas[a, VISITS] + 1 / areas[b, VISITS])
            if cost < least:
                least, first, second = cost, a, b
    visits = areas[first, VISITS] + areas[second, VISITS]
    share = areas[second, VISITS] / visits
    for column in range(AREA_WIDTH):
        areas[first, column] += share * (areas[second, column] - areas[first, column])
        areas[second, column] = areas[-1, column]
    areas[first, VISITS] = visits
    areas[first, SPREAD] += least / visits
