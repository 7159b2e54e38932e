"""The ratings that calibration hides: some of some users', all of others', and all of some items'."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs_domain.data.matrix import Matrix, build, interest

COLD_USERS = 800
WARM_USERS = 1500
HIDDEN_SHARE = 0.2
HIDDEN_ITEM_SHARE = 0.1
_KNOWN_ELSEWHERE = 5


class HoldOut(NamedTuple):
    """`hidden` marks the matrix's cells, in the order of `Matrix.compressed`."""

    cold_users: np.ndarray
    warm_users: np.ndarray
    hidden_items: np.ndarray
    hidden: np.ndarray

    @property
    def users(self) -> np.ndarray:
        return np.concatenate([self.cold_users, self.warm_users])

    def split(self, matrix: Matrix) -> tuple[Matrix, sparse.csr_array]:
        """Return the matrix without the hidden cells, and those cells. Its items must be in order of id."""
        cells = matrix.compressed().tocoo()
        kept, hidden = (
            sparse.coo_array((cells.data[mask], (cells.row[mask], cells.col[mask])), cells.shape)
            for mask in (~self.hidden, self.hidden)
        )
        return build(kept, matrix.user_keys, np.arange(matrix.n_items, dtype=np.int32)), hidden.tocsr()


def hold_out(matrix: Matrix, elsewhere: np.ndarray, has_text: np.ndarray) -> HoldOut:
    """Choose at random, with a fixed seed. `elsewhere` is the size of each user's history in other domains.

    Cold users are known elsewhere and lose everything. Warm users lose a fifth, a like among it, and keep
    something. Whole items are hidden only if they have text, since nothing else could find them.
    """
    random, cells = np.random.default_rng(0), matrix.compressed().tocoo()
    known = random.permutation(np.flatnonzero(elsewhere >= _KNOWN_ELSEWHERE))
    cold = known[: min(COLD_USERS, len(known) // 4)]
    items = has_text & (random.random(matrix.n_items) < HIDDEN_ITEM_SHARE)
    drawn, of_item = random.random(cells.nnz, np.float32) < HIDDEN_SHARE, items[cells.col]
    keeps = np.bincount(cells.row[~(drawn | of_item)], minlength=matrix.n_users) > 0
    loses_like = np.bincount(cells.row[drawn & (interest(cells.data) == 1)], minlength=matrix.n_users) > 0
    warm = random.permutation(np.setdiff1d(np.flatnonzero(keeps & loses_like), cold))[:WARM_USERS]
    hidden = (drawn & np.isin(cells.row, warm)) | np.isin(cells.row, cold) | of_item
    return HoldOut(cold, warm, items, hidden)
