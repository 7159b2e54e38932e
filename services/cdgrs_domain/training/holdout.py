"""The ratings that calibration hides: some of some users', all of others', and all of some items'."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs_domain.data.matrix import Matrix, build, is_like


class HoldOutSettings(NamedTuple):
    folds: int = 5
    """The ratings and the users are dealt into so many folds, of which one is hidden at a time."""
    enough_likes: int = 2_000
    """Further folds are used until so many likes have been hidden."""
    cold_users: int = 800
    """The most users who lose all their ratings in one fold."""
    warm_users: int = 1_500
    """The most who lose that fold's ratings."""
    known_elsewhere: int = 3
    """The items in other domains and edges of declared trust that a user needs to be among the former."""
    hidden_item_share: float = 0.1
    """The share of the items with text that lose all their ratings."""


SETTINGS = HoldOutSettings()


class HoldOut(NamedTuple):
    """One fold. `hidden` marks the matrix's cells, in the order of `Matrix.compressed`."""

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


def hold_out(matrix: Matrix, elsewhere: np.ndarray, has_text: np.ndarray) -> list[HoldOut]:
    """Return one fold, or several where ratings are few. They are chosen at random, with a fixed seed.

    Cold users are known elsewhere and lose everything; `elsewhere` is the size of each user's history in
    other domains, plus their friends. Warm users lose a fold's ratings, a like among them, and keep
    something. Whole items are hidden only if they have text, since nothing else could find them.
    """
    random, cells = np.random.default_rng(0), matrix.compressed().tocoo()
    known = random.permutation(np.flatnonzero(elsewhere >= SETTINGS.known_elsewhere))
    fold_of_cell = random.integers(SETTINGS.folds, size=cells.nnz, dtype=np.int8)
    fold_of_item = random.random(matrix.n_items) // SETTINGS.hidden_item_share
    liked, folds, hidden_likes = is_like(cells.data), [], 0
    for fold in range(SETTINGS.folds):
        cold, items = known[fold :: SETTINGS.folds][: SETTINGS.cold_users], has_text & (fold_of_item == fold)
        drawn, of_item = fold_of_cell == fold, items[cells.col]
        keeps = np.bincount(cells.row[~(drawn | of_item)], minlength=matrix.n_users) > 0
        loses_like = np.bincount(cells.row[drawn & liked], minlength=matrix.n_users) > 0
        warm = random.permutation(np.setdiff1d(np.flatnonzero(keeps & loses_like), cold))[
            : SETTINGS.warm_users
        ]
        of_user = (drawn & np.isin(cells.row, warm)) | np.isin(cells.row, cold)
        folds.append(HoldOut(cold, warm, items, of_user | of_item))
        hidden_likes += int((of_user & liked).sum())
        if hidden_likes >= SETTINGS.enough_likes:
            break
    return folds
