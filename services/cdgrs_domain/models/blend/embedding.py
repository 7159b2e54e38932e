"""A short description of each user's taste, which can leave the domain although their ratings do not."""

import numpy as np
from numba import njit

from cdgrs_domain.data.matrix import Matrix

RANK = 32
WIDTH = RANK + 2
"""A description is a direction of taste, how mainstream the user's items are, and how many they are."""

_SPARE_RANK = 10
_ROUNDS = 10


def fit_item_factors(matrix: Matrix) -> np.ndarray:
    """Return items × (RANK + 1): the leading singular vectors of who has been where, then each item's fame.

    Rows and columns are damped by their counts, and the vectors are found by subspace iteration.
    """
    factors = np.zeros((matrix.n_items, RANK + 1), np.float32)
    raters, visits = matrix.by_item.length, matrix.compressed()
    if not visits.nnz:
        return factors
    damping, lengths = (raters + 5.0) ** -0.5, matrix.by_user.length
    visits.data = np.repeat(((lengths + 5.0) ** -0.5).astype(np.float32), lengths)
    visits.data *= damping.astype(np.float32)[visits.indices]
    basis = np.random.default_rng(0).standard_normal((matrix.n_items, RANK + _SPARE_RANK), np.float32)
    for _ in range(_ROUNDS + 1):
        basis = visits.T @ (visits @ basis)
        values, vectors = np.linalg.eigh((basis.T @ basis).astype(np.float64))
        scales = np.where(values > values[-1] * 1e-6, np.maximum(values, 1e-300) ** -0.5, 0)
        basis = basis @ (vectors * scales).astype(np.float32)
    users = visits @ basis
    values, vectors = np.linalg.eigh(users.T @ users)
    strengths = np.sqrt(np.maximum(values[::-1][:RANK], 0) / values[-1])
    factors[:, :RANK] = damping[:, None] * (basis @ vectors[:, ::-1][:, :RANK]) * strengths
    fame = np.log(np.maximum(raters, 1))
    factors[:, RANK] = fame - np.average(fame, weights=raters)
    return factors


@njit(cache=True, nogil=True)
def describe(matrix: Matrix, rows: np.ndarray, factors: np.ndarray, factor_rows: np.ndarray) -> np.ndarray:
    """Return users × WIDTH, from their history now. `factor_rows` is -1 for an item newer than the fit."""
    lines, described = matrix.by_user, np.zeros((len(rows), WIDTH), np.float32)
    for n, row in enumerate(rows):
        count = lines.length[row] if row >= 0 else 0
        if count == 0:
            continue
        own, squares = described[n], 1e-12
        for place in range(lines.start[row], lines.start[row] + count):
            factor_row = factor_rows[lines.indices[place]]
            if factor_row >= 0:
                for k in range(RANK + 1):
                    own[k] += factors[factor_row, k]
        for k in range(RANK):
            squares += own[k] ** 2
        for k in range(RANK):
            own[k] *= np.sqrt(count / (count + 3) / squares)
        own[RANK] *= 0.3 / (count + 3)
        own[RANK + 1] = 0.15 * np.log1p(count)
    return described
