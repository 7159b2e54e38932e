"""Distances on a spherical Earth. Points are unit vectors, so no meridian or pole is special."""

import math
from collections.abc import Sequence
from functools import reduce

import numpy as np

EARTH_RADIUS_KM = 6371.0088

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
