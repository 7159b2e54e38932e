"""What a domain tells the rest of the cluster about users."""

import numpy as np
from scipy import sparse

from cdgrs.advice import Neighborhoods, PeerLists
from cdgrs_domain import neighbours
from cdgrs_domain.memory.matrix import Matrix, build, of_rows
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.embedding import describe


def describe_users(
    matrix: Matrix,
    baseline: Baseline,
    rows: np.ndarray,
    with_neighbours: bool = False,
    embedding: tuple[np.ndarray, np.ndarray] | None = None,
) -> Neighborhoods:
    """Return a row for each user. `embedding` is the item factors, and each item's row among them."""
    described = Neighborhoods(
        of_rows(matrix.users.counts, rows),
        of_rows(matrix.by_user.length, rows),
        baseline.residual_sums(matrix, rows),
        describe(matrix, rows, *embedding) if embedding else np.zeros((len(rows), 0), np.float32),
    )
    return add_neighbours(described, matrix, rows) if with_neighbours else described


def add_neighbours(described: Neighborhoods, matrix: Matrix, rows: np.ndarray) -> Neighborhoods:
    near = neighbours.pearson(matrix, rows)
    peers = PeerLists(near.offsets, matrix.user_keys[near.rows], near.similarities)
    return described._replace(pearson=peers, shared_counts=near.shared)


def only_users(matrix: Matrix, rows: np.ndarray, item_ranks: np.ndarray) -> tuple[Matrix, np.ndarray]:
    """Return a copy that has only some distinct users, and their rows in it. The row -1 stays -1."""
    known = rows[rows >= 0]
    offsets, items, values = matrix.by_user.entries(known)
    cells = sparse.csr_array((values, items, offsets), (len(known), matrix.n_items))
    return build(cells, matrix.user_keys[known], item_ranks), np.where(
        rows >= 0, np.cumsum(rows >= 0) - 1, -1
    )
