"""Keeping the matrix up to date as users' histories change."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs_domain.data.lines import GrowingLines, resized
from cdgrs_domain.data.matrix import Matrix, Tally, build, recount
from cdgrs_domain.data.users import Users

_CELLS_PER_EDIT = 1000  # Rebuilding this many cells costs about as much as editing one in place.
_ALWAYS_EDIT = 100


class History(NamedTuple):
    """All that one user has rated or visited: distinct item rows, and values as the matrix has them."""

    user_id: str
    items: np.ndarray
    values: np.ndarray
    shared_visits: bytes = b""  # as `Outings` keeps them


class Ratings:
    """The matrix and its users. A small write edits it in place; a large one builds it anew."""

    def __init__(self) -> None:
        self.users = Users()
        self.size = 0
        self.edits = 0
        self._adopt(build(sparse.coo_array((0, 0), dtype=np.float32), self.users.keys, np.zeros(0, np.int32)))

    @classmethod
    def of(cls, matrix: Matrix) -> "Ratings":
        """Return the ratings of a matrix whose users are in order of key, without their ids."""
        ratings = cls()
        ratings.users.put(matrix.user_keys, [""] * matrix.n_users)
        ratings._adopt(matrix)
        return ratings

    def update(self, histories: Mapping[int, History], item_ranks: np.ndarray) -> None:
        """Replace the histories of some users, by key. `item_ranks` covers every item, new ones too."""
        keys = np.fromiter(histories, np.uint64, len(histories))
        rows = self.users.put(keys, [history.user_id for history in histories.values()])
        changed = dict(zip(rows.tolist(), histories.values(), strict=True))
        self.grow(len(item_ranks))
        allowance = _ALWAYS_EDIT + self.size // _CELLS_PER_EDIT
        self.size += sum(len(history.items) for history in changed.values())
        self.size -= int(self.matrix.by_user.length[rows].sum())
        if len(changed) <= allowance:
            differences = {row: self._difference(row, history) for row, history in changed.items()}
            if sum(map(len, differences.values())) <= allowance:
                for row, history in changed.items():
                    self._edit(row, history, differences[row], item_ranks)
                return
        self._rebuild(changed, item_ranks)
        self.edits += max(len(changed), allowance)

    def _adopt(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self._by_user, self._by_item = GrowingLines(matrix.by_user), GrowingLines(matrix.by_item)

    def grow(self, n_items: int) -> None:
        """Make room for new items and users."""
        n_users, (*_, users, items, _) = len(self.users.keys), self.matrix
        if (n_users, n_items) != (self.matrix.n_users, self.matrix.n_items):
            self._by_user.reserve(n_users)
            self._by_item.reserve(n_items)
            users = Tally(*(resized(array, n_users) for array in users))
            items = Tally(*(resized(array, n_items) for array in items))
            self.matrix = Matrix(self._by_user.lines, self._by_item.lines, users, items, self.users.keys)

    def _difference(self, row: int, history: History) -> dict[int, float | None]:
        """Return the new value of each cell that changes; None for one that goes."""
        items, values = self.matrix.by_user.line(row)
        old = dict(zip(items.tolist(), values.tolist(), strict=True))
        new = dict(zip(history.items.tolist(), history.values.tolist(), strict=True))
        return {item: new.get(item) for item, _ in old.items() ^ new.items()}

    def _edit(self, row: int, history: History, cells: dict[int, float | None], ranks: np.ndarray) -> None:
        order = np.argsort(ranks[history.items])
        self._by_user.set(row, history.items[order], history.values[order])
        keys = self.users.keys
        for item, value in cells.items():
            raters, values = self._by_item.lines.line(item)
            start = int(keys[raters].searchsorted(keys[row]))
            end = start + (start < len(raters) and raters[start] == row)
            new_raters, new_values = ([], []) if value is None else ([row], [value])
            self._by_item.set(
                item,
                np.concatenate([raters[:start], new_raters, raters[end:]]),
                np.concatenate([values[:start], new_values, values[end:]]),
            )
        self.matrix = self.matrix._replace(by_user=self._by_user.lines, by_item=self._by_item.lines)
        recount(self.matrix.by_user, self.matrix.users, np.array([row]))
        recount(self.matrix.by_item, self.matrix.items, np.fromiter(cells, np.int64))
        self.edits += len(cells)

    def _rebuild(self, changed: dict[int, History], item_ranks: np.ndarray) -> None:
        rows = np.fromiter(changed, np.int32)
        kept = np.delete(np.arange(self.matrix.n_users, dtype=np.int32), rows)
        offsets, items, values = self.matrix.by_user.entries(kept)
        lengths = np.concatenate([np.diff(offsets), [len(history.items) for history in changed.values()]])
        users = np.repeat(np.concatenate([kept, rows]), lengths)
        items = np.concatenate([items, *(history.items for history in changed.values())])
        values = np.concatenate([values, *(history.values for history in changed.values())])
        cells = sparse.coo_array((values, (users, items)), (self.matrix.n_users, len(item_ranks)))
        self._adopt(build(cells, self.users.keys, item_ranks))
