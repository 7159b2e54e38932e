"""A short description of each user's taste, which can leave the domain although their ratings do not."""

from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.user_context import EMBEDDING_WIDTH
from cdgrs_domain.data.matrix import Matrix, affinity


class EmbeddingSettings(NamedTuple):
    spare_rank: int = 10
    """Further directions that the iteration carries, so that the last wanted ones converge."""
    rounds: int = 11
    """Rounds of subspace iteration."""
    count_damping: float = 5.0
    """A row or a column with n entries is scaled by (n + this)^-½."""
    history_shrink: float = 3.0
    """A user with n items is described n / (n + this) of the way."""
    fame_scale: float = 0.3
    """Brings the mean log of their items' raters to the size of a direction's values."""
    activity_scale: float = 0.15
    """Does the same for log(1 + n)."""
    least_eigenvalue: float = 1e-6
    """Directions weaker than this share of the strongest are rounding noise."""


SETTINGS = EmbeddingSettings()
RANK = EMBEDDING_WIDTH - 2
"""A description is a direction of taste, then how mainstream the user's items are and how many they are."""


class Embedding(NamedTuple):
    """Item factors, and the row among them of each of a matrix's items: -1 for one that is newer."""

    factors: np.ndarray
    factor_rows: np.ndarray


def fit_item_factors(matrix: Matrix) -> np.ndarray:
    """Return items × (RANK + 1): the leading singular vectors of who has been where, then the items' fame."""
    factors = np.zeros((matrix.n_items, RANK + 1), np.float32)
    raters, lengths, visits = matrix.by_item.length, matrix.by_user.length, matrix.compressed()
    if not visits.nnz:
        return factors
    # A_ui = (n_u + c)^-½ · (n_i + c)^-½ wherever user u has been to item i
    damping = (raters + SETTINGS.count_damping) ** -0.5
    visits.data = np.repeat(((lengths + SETTINGS.count_damping) ** -0.5).astype(np.float32), lengths)
    visits.data *= damping.astype(np.float32)[visits.indices]
    basis = np.random.default_rng(0).standard_normal((matrix.n_items, RANK + SETTINGS.spare_rank), np.float32)
    for _ in range(SETTINGS.rounds):
        basis = _orthonormal(visits.T @ (visits @ basis))
    # The eigenvectors of (AQ)ᵀ(AQ) turn the basis Q into A's right singular vectors V, with values σ².
    users = visits @ basis
    values, vectors = np.linalg.eigh(users.T @ users)
    # factor_i = (n_i + c)^-½ · V_i · σ / σ_1
    strengths = np.sqrt(np.maximum(values[::-1][:RANK], 0) / values[-1])
    factors[:, :RANK] = damping[:, None] * (basis @ vectors[:, ::-1][:, :RANK]) * strengths
    fame = np.log(np.maximum(raters, 1))
    factors[:, RANK] = fame - np.average(fame, weights=raters)
    return factors


def _orthonormal(basis: np.ndarray) -> np.ndarray:
    """Return B E Λ^-½, where BᵀB = E Λ Eᵀ."""
    values, vectors = np.linalg.eigh((basis.T @ basis).astype(np.float64))
    kept = values > values[-1] * SETTINGS.least_eigenvalue
    return basis @ (vectors * np.where(kept, values, np.inf) ** -0.5).astype(np.float32)


@njit(cache=True, nogil=True)
def describe(matrix: Matrix, rows: np.ndarray, factors: np.ndarray, factor_rows: np.ndarray) -> np.ndarray:
    """Return users × EMBEDDING_WIDTH, from their history now."""
    lines, described = matrix.by_user, np.zeros((len(rows), EMBEDDING_WIDTH), np.float32)
    for n, row in enumerate(rows):
        count = lines.length[row] if row >= 0 else 0
        if count == 0:
            continue
        own, squares = described[n], 1e-12
        for place in range(lines.start[row], lines.start[row] + count):
            factor_row = factor_rows[lines.indices[place]]
            if factor_row >= 0:
                pull = affinity(lines.values[place])
                for k in range(RANK):
                    own[k] += pull * factors[factor_row, k]
                own[RANK] += factors[factor_row, RANK]
        for k in range(RANK):
            squares += own[k] ** 2
        # direction = Σ affinity_i · factor_i, at the length √(n / (n + shrink))
        for k in range(RANK):
            own[k] *= np.sqrt(count / (count + SETTINGS.history_shrink) / squares)
        own[RANK] *= SETTINGS.fame_scale / (count + SETTINGS.history_shrink)
        own[RANK + 1] = SETTINGS.activity_scale * np.log1p(count)
    return described
