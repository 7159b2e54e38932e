"""The rows of a domain's items."""

from bisect import bisect_left, insort
from collections.abc import Iterable

import numpy as np

from cdgrs.user_context import keys_of

_FEW = 50


class ItemIds:
    """Gives each id a row. A new row counts once `settle` has placed it in the order of ids."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.sorted_ids: list[str] = []
        self.ranks = np.zeros(0, np.int32)
        self.precedence = -self.ranks  # larger for an earlier id
        self.keys = keys_of([])
        self._rows: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self.ranks)

    def row(self, item_id: str) -> int:
        """Return an id's row, or -1."""
        row = self._rows.get(item_id, -1)
        return row if row < len(self.ranks) else -1

    def rows(self, item_ids: Iterable[str]) -> np.ndarray:
        """Return each id's row, or -1."""
        rows = np.array([self._rows.get(item_id, -1) for item_id in item_ids], np.int64)
        rows[rows >= len(self.ranks)] = -1
        return rows

    def put(self, item_ids: list[str]) -> np.ndarray:
        """Return each id's row, adding new ones."""
        for item_id in set(item_ids).difference(self._rows):
            self._rows[item_id] = len(self.ids)
            self.ids.append(item_id)
        return np.fromiter(map(self._rows.__getitem__, item_ids), np.int32, len(item_ids))

    def settle(self) -> None:
        new = self.ids[len(self.ranks) :]
        if new:
            self._place(new)
            self.keys = np.concatenate([self.keys, keys_of(new)])
            self.precedence = -self.ranks

    def _place(self, new: list[str]) -> None:
        """Merge new ids into the order: each old one moves up by the number that go before it."""
        order = sorted(range(len(new)), key=new.__getitem__)
        places = np.array([bisect_left(self.sorted_ids, new[n]) for n in order])
        new_ranks = np.empty(len(new), np.int32)
        new_ranks[order] = places + np.arange(len(new))
        moves = np.bincount(places, minlength=len(self.ranks) + 1).cumsum()
        self.ranks = np.concatenate([self.ranks + moves[self.ranks], new_ranks], dtype=np.int32)
        if len(new) > _FEW:
            self.sorted_ids = sorted(self.sorted_ids + [new[n] for n in order])
            return
        for item_id in new:
            insort(self.sorted_ids, item_id)
