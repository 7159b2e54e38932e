"""What a domain tells the rest of the cluster about users."""

import numpy as np
from scipy import sparse

from cdgrs.user_context import Neighborhoods, PeerLists
from cdgrs_domain.data.matrix import Matrix, build, of_rows
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.embedding import describe


def user_features(
    matrix: Matrix,
    baseline: Baseline,
    rows: np.ndarray,
    embedding: tuple[np.ndarray, np.ndarray] | None = None,
) -> np.ndarray:
    """Return each user's features. `embedding` is the item factors, and each item's row among them."""
    counts = [of_rows(matrix.users.counts, rows), of_rows(matrix.by_user.length, rows)]
    embeddings = [describe(matrix, rows, *embedding)] if embedding else []
    return np.column_stack([*counts, baseline.residual_sums(matrix, rows), *embeddings]).astype(np.float32)


def with_neighbours(features: np.ndarray, matrix: Matrix, rows: np.ndarray) -> Neighborhoods:
    near = neighbours.pearson(matrix, rows)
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
