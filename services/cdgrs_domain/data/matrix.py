"""A domain's ratings and visits, by user and by item, as the maths reads them.

A value from 0 to 1 is a rating, in units of the scale. A value of -n is n visits without a rating.
A user's items are in order of id and an item's users in order of key. Replicas number their rows
differently, but so they add in the same order and give the same answers.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable
from scipy import sparse

from cdgrs_domain.data.lines import Lines
from cdgrs_domain.data.scale import DISLIKED, LIKED

MIDDLING_INTEREST = 0.25
"""What a rating between a dislike and a like says for its item. A like or a visit says 1, and a dislike 0."""
MIDDLING_AFFINITY, DISLIKE_AFFINITY = 0.5, -0.25
"""How far each draws its user toward items of that kind. A like or a visit draws by 1."""


class Tally(NamedTuple):
    """For each user or each item: how many ratings, their sum and mean, and the likes and dislikes."""

    counts: np.ndarray
    sums: np.ndarray
    likes: np.ndarray  # visits included
    dislikes: np.ndarray
    means: np.ndarray


class Matrix(NamedTuple):
    by_user: Lines
    by_item: Lines
    users: Tally
    items: Tally
    user_keys: np.ndarray

    @property
    def n_users(self) -> int:
        return len(self.user_keys)

    @property
    def n_items(self) -> int:
        return len(self.by_item.start)

    def mean(self) -> float:
        """Return the mean rating, or the middle of the scale if there is none."""
        count = self.items.counts.sum()
        return float(self.items.sums.sum() / count) if count else 0.5

    def compressed(self) -> sparse.csr_array:
        """Return a copy as users × items. A lowest rating is a stored zero."""
        offsets, items, values = self.by_user.entries(np.arange(self.n_users))
        return sparse.csr_array((values, items, offsets), shape=(self.n_users, self.n_items))


def of_rows(by_row: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Return the entries of some rows, and 0 for the row -1."""
    return by_row[rows] * (rows >= 0) if len(by_row) else np.zeros(len(rows), by_row.dtype)


@register_jitable
def is_like(values: Any) -> Any:
    """Say of a value, or of each in an array, whether it is a visit or a rating in the top quarter."""
    return (values >= LIKED) | (values < 0)


@register_jitable
def is_dislike(values: Any) -> Any:
    """Say of a value, or of each in an array, whether it is a rating in the bottom quarter."""
    return (values >= 0) & (values <= DISLIKED)


@register_jitable
def interest(values: Any) -> Any:
    """Return what a value, or each in an array, says for its item."""
    return _by_kind(values, MIDDLING_INTEREST, 0.0)


@register_jitable
def affinity(values: Any) -> Any:
    """Return how far a value, or each in an array, draws its user toward more of the same."""
    return _by_kind(values, MIDDLING_AFFINITY, DISLIKE_AFFINITY)


@register_jitable
def _by_kind(values: Any, middling: float, dislike: float) -> Any:
    above, below = np.float32(1 - middling), np.float32(middling - dislike)
    return np.float32(middling) + above * is_like(values) - below * is_dislike(values)


def build(
    cells: sparse.coo_array | sparse.csr_array, user_keys: np.ndarray, item_ranks: np.ndarray
) -> Matrix:
    """Return the matrix of some users × items cells. `item_ranks` gives the order of the items' ids."""
    cells = cells.tocoo()
    user_order, item_order = np.argsort(user_keys).astype(np.int32), np.argsort(item_ranks).astype(np.int32)
    user_ranks = np.argsort(user_order).astype(np.int32)
    # Each change of layout is a counting sort, which leaves the other axis in order.
    columns = sparse.csr_array(
        (cells.data, (user_ranks[cells.row], item_ranks[cells.col])), cells.shape
    ).tocsc()
    by_user = _lines(columns.tocsr(), user_ranks, item_order)
    by_item = _lines(columns, item_ranks, user_order)
    return Matrix(by_user, by_item, _tally(by_user), _tally(by_item), user_keys)


def _lines(ranked: sparse.csr_array | sparse.csc_array, ranks: np.ndarray, order: np.ndarray) -> Lines:
    start, length = ranked.indptr[ranks].astype(np.int64), np.diff(ranked.indptr)[ranks].astype(np.int32)
    return Lines(start, length, order[ranked.indices], ranked.data.astype(np.float32, copy=False))


def _tally(lines: Lines) -> Tally:
    size = len(lines.start)
    types = np.int32, np.float64, np.int32, np.int32, np.float32
    tally = Tally(*(np.zeros(size, each) for each in types))
    recount(lines, tally, np.arange(size))
    return tally


@njit(cache=True, nogil=True)
def recount(lines: Lines, tally: Tally, rows: np.ndarray) -> None:
    """Bring the tally of some rows up to date."""
    for row in rows:
        count, total, likes, dislikes = 0, 0.0, 0, 0
        for place in range(lines.start[row], lines.start[row] + lines.length[row]):
            value = lines.values[place]
            likes += is_like(value)
            dislikes += is_dislike(value)
            if value >= 0:
                count += 1
                total += value
        tally.counts[row], tally.sums[row] = count, total
        tally.likes[row], tally.dislikes[row] = likes, dislikes
        tally.means[row] = total / max(count, 1)
