"""What a domain tells the rest of the cluster about users."""

import numpy as np
from scipy import sparse

from cdgrs.user_context import EMBEDDING_WIDTH, Neighborhoods, PeerLists
from cdgrs_domain.data.matrix import Matrix, build, of_rows
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.areas import user_areas
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.embedding import Embedding, describe


def user_features(
    matrix: Matrix,
    baseline: Baseline,
    rows: np.ndarray,
    embedding: Embedding | None = None,
    points: np.ndarray | None = None,
) -> np.ndarray:
    """Return each user's features, which end with the last part that any of them has."""
    counts = [of_rows(matrix.users.counts, rows), of_rows(matrix.by_user.length, rows)]
    parts = [*counts, baseline.residual_sums(matrix, rows)]
    if embedding:
        parts.append(describe(matrix, rows, *embedding))
    if points is not None and (areas := user_areas(matrix, rows, points)).any():
        parts += [areas] if embedding else [np.zeros((len(rows), EMBEDDING_WIDTH)), areas]
    return np.column_stack(parts).astype(np.float32)


def with_neighbours(
    features: np.ndarray, matrix: Matrix, rows: np.ndarray, overlap_prior: int = 0
) -> Neighborhoods:
    near = neighbours.pearson(matrix, rows, overlap_prior)
    return Neighborhoods(
        features, PeerLists(near.offsets, matrix.user_keys[near.rows], near.similarities), near.shared
    )


def only_users(matrix: Matrix, rows: np.ndarray, item_ranks: np.ndarray) -> tuple[Matrix, np.ndarray]:
    """Return a copy that has only some distinct users, and their rows in it. The row -1 stays -1."""
    known = rows[rows >= 0]
    offsets, items, values = matrix.by_user.entries(known)
    cells = sparse.csr_array((values, items, offsets), (len(known), matrix.n_items))
    return build(cells, matrix.user_keys[known], item_ranks), np.where(
        rows >= 0, np.cumsum(rows >= 0) - 1, -1
    )
