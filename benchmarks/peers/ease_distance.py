"""A peer that sees positions: EASE, times how near an item is to the places where the user has been."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from benchmarks.peers import ease
from benchmarks.peers.pooled import Pooled, Scorer

GRID = {
    "penalty": ease.GRID["penalty"],
    "km": (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100),
    "power": (0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 1, 1.4, 2),
    "popularity": (0, 0.01, 0.03, 0.1, 0.3, 1, 3),
}
_EARTH_RADIUS_KM = 6_371


def fit(data: Pooled, penalty: float, km: float, power: float, popularity: float) -> Scorer:
    """Score (max(EASE, 0) + popularity · the share of users who have been there) · nearness^power.

    The popularity term lets a near place be listed where EASE, with no co-visitor to go by, gives 0.
    """
    collaborative, nearness = ease.fit(data, penalty), _nearness(data, km)
    shares = np.asarray(data.matrix.mean(axis=0)).ravel()

    def score(user: int, domain: str) -> np.ndarray:
        columns = data.columns[domain]
        appeal = np.maximum(collaborative(user, domain), 0) + popularity * shares[columns]
        return appeal * nearness[user, columns] ** power

    return score


@lru_cache(3)
def _nearness(data: Pooled, km: float) -> np.ndarray:
    """Return users × items: Σ 1 / (1 + (d / km)²) over the user's places in all domains, over its mean.

    It is 1 where an item has no position, or none of the user's places has.
    """
    placed = np.flatnonzero(~np.isnan(data.positions).any(axis=1))
    latitude, longitude = np.radians(data.positions[placed]).T
    on_sphere = [np.cos(latitude) * np.cos(longitude), np.cos(latitude) * np.sin(longitude), np.sin(latitude)]
    points = np.column_stack(on_sphere) * _EARTH_RADIUS_KM / km
    sums = data.matrix[:, placed] @ (1 / (1 + cdist(points, points, "sqeuclidean").astype(np.float32)))
    means = sums.mean(axis=1, keepdims=True)
    nearness = np.ones(data.matrix.shape, np.float32)
    nearness[:, placed] = np.divide(sums, means, out=np.ones_like(sums), where=means > 0)
    return nearness
