"""How far each user's ratings may earn them reputation.

Eq. 6 pays for agreeing with many people on many of their items. An account gets both for nothing if it
copies the items' means, or rates whatever others rate. Everyone else has a credibility of exactly 1.
"""

from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models.item_stats import rated_cells


class CredibilitySettings(NamedTuple):
    prior_ratings: int = 5
    """A user's variance starts from the usual one, which counts as so many ratings."""
    least_variance: float = 0.5
    """The share of the usual variance around the items' means, below which a user is taken to copy them."""
    free_ratings: int = 20
    """So many ratings never reach too far."""
    free_reach: float = 0.2
    """Nor does rating the items that hold this share of all ratings,"""
    usual_reaches: float = 2.0
    """or so many times the median user's share."""


SETTINGS = CredibilitySettings()
_NO_VARIANCE = 1e-9


def credibility(matrix: Matrix) -> np.ndarray:
    """Return a factor from 0 to 1 for each user."""
    users, items, ratings = rated_cells(matrix)
    if not len(users):
        return np.ones(matrix.n_users)
    return (_independence(matrix, users, items, ratings) * _restraint(matrix, users, items)) ** 2


def _independence(matrix: Matrix, users: np.ndarray, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """Compare each user's variance around the others' means, less their own bias, with the median user's."""
    shared = matrix.items.counts[items] > 1
    users, items, ratings = users[shared], items[shared], ratings[shared]
    residuals = ratings - (matrix.items.sums[items] - ratings) / (matrix.items.counts[items] - 1)
    counts = np.bincount(users, minlength=matrix.n_users)
    biases = np.bincount(users, residuals, matrix.n_users) / np.maximum(counts, 1)
    squares = np.bincount(users, (residuals - biases[users]) ** 2, matrix.n_users)
    degrees = np.maximum(counts - 1, 0)
    usual = np.median(squares[degrees > 0] / degrees[degrees > 0]) if degrees.any() else 0
    if usual < _NO_VARIANCE:
        return np.ones(matrix.n_users)
    # variance / usual = (Σ residual² / usual + prior) / (n - 1 + prior)
    ratios = (squares / usual + SETTINGS.prior_ratings) / (degrees + SETTINGS.prior_ratings)
    return np.minimum(ratios / SETTINGS.least_variance, 1)


def _restraint(matrix: Matrix, users: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Compare each user's reach, the share of all ratings that are of their items, with what is free."""
    reach = np.bincount(users, matrix.items.counts[items], matrix.n_users) / len(users)
    free = max(SETTINGS.free_reach, SETTINGS.usual_reaches * float(np.median(reach[reach > 0])))
    return np.where(matrix.users.counts > SETTINGS.free_ratings, free / np.maximum(reach, free), 1)
