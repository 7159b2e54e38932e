"""Distances on a spherical Earth. Points are unit vectors, so no meridian or pole is special."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np
from numba import njit

from cdgrs.earth import EARTH_RADIUS_KM

Position = tuple[float, float]
"""Latitude and longitude."""


def point(latitude: float, longitude: float) -> np.ndarray:
    north, east = math.radians(latitude), math.radians(longitude)
    return np.array([math.cos(north) * math.cos(east), math.cos(north) * math.sin(east), math.sin(north)])


def distances_km(points: np.ndarray, position: tuple[float, float]) -> np.ndarray:
    """Return the great-circle distance from a position to each point; NaN for an unknown one."""
    offsets = points - point(*position)
    chords = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1))


def longest_trips_km(points: np.ndarray, origins: Sequence[Position]) -> np.ndarray:
    """Return each point's distance from the farthest of some positions."""
    return reduce(np.maximum, (distances_km(points, origin) for origin in origins))


def closeness(points: np.ndarray, origins: Sequence[Position]) -> np.ndarray:
    """Return a key that is larger for a shorter longest trip, and least for an unknown position."""
    return -np.nan_to_num(longest_trips_km(points, origins), nan=np.inf)


def within(points: np.ndarray, rows: np.ndarray, origins: Sequence[Position], km: float) -> np.ndarray:
    """Return those of some rows whose point is known, and at most so far from every origin."""
    longest_chord = 2 * math.sin(km / (2 * EARTH_RADIUS_KM)) if km < math.pi * EARTH_RADIUS_KM else math.inf
    centres = np.array([point(*origin) for origin in origins])
    return _within_chord(points, rows.astype(np.int64), centres, longest_chord**2)


@njit(cache=True)
def _within_chord(
    points: np.ndarray, rows: np.ndarray, centres: np.ndarray, most_square: float
) -> np.ndarray:
    """It overwrites `rows`."""
    for centre in centres:
        kept = 0
        for row in rows:
            square = 0.0
            for axis in range(3):
                square += (points[row, axis] - centre[axis]) ** 2
            rows[kept] = row
            kept += square <= most_square
        rows = rows[:kept]
    return rows
