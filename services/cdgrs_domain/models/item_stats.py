"""Statistics of items: the summary for Eq. 3 and 4, and item reputation."""

import numpy as np

from cdgrs.user_context import ItemSummary
from cdgrs_domain.data.matrix import Matrix

_NO_VARIANCE = 1e-6


def summarise(matrix: Matrix) -> ItemSummary:
    """Return the sum of the centred, unit-length item vectors.

    With an unrated item counting as the item's mean, Eq. 4 is the dot product of two such vectors, so
    the mean over all pairs (Eq. 3) needs only each domain's sum. Items without variance are left out.
    """
    users, items, ratings = rated_cells(matrix)
    centred = ratings - (matrix.items.sums / np.maximum(matrix.items.counts, 1))[items]
    lengths = np.sqrt(np.bincount(items, centred**2, matrix.n_items))
    varied = lengths > _NO_VARIANCE
    total = np.bincount(users, centred / np.where(varied, lengths, np.inf)[items], matrix.n_users)
    raters = np.flatnonzero(matrix.users.counts)
    raters = raters[np.argsort(matrix.user_keys[raters])]
    return ItemSummary(matrix.user_keys[raters], total[raters].astype(np.float64), int(varied.sum()))


def item_reputations(matrix: Matrix, reputations: np.ndarray) -> np.ndarray:
    """Return each item's mean rating weighted by its raters' reputation; NaN where they have none."""
    users, items, ratings = rated_cells(matrix)
    weights = np.bincount(items, reputations[users], matrix.n_items)
    return np.bincount(items, reputations[users] * ratings, matrix.n_items) / np.where(
        weights > 0, weights, np.nan
    )


def rated_cells(matrix: Matrix) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the user, the item and the value of every rating."""
    cells = matrix.compressed().tocoo()
    rated = cells.data >= 0
    return cells.row[rated], cells.col[rated], cells.data[rated]
