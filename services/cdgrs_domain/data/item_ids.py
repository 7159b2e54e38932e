"""The rows of a domain's items."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cdgrs.user_context import keys_of
from cdgrs_domain.data.lines import resized

_UNORDERED_SHARE = 1 / 64


class ItemIds:
    """Gives each id a row. A new row counts after `settle`.

    Putting new ids in order moves all the others, so it waits until that order is needed or a share of them
    is new. Adding items a few at a time then takes linear time.
    """

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.keys = keys_of([])
        self._rows: dict[str, int] = {}
        self._order = self._ranks = self._precedence = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def ranks(self) -> np.ndarray:
        """Each row's place in the order of ids."""
        self._put_in_order()
        return self._ranks

    @property
    def precedence(self) -> np.ndarray:
        """Larger for an earlier id."""
        self._put_in_order()
        return self._precedence

    @property
    def sorted_ids(self) -> Sequence[str]:
        self._put_in_order()
        return _Ordered(self.ids, self._order)

    def row(self, item_id: str) -> int:
        """Return an id's row, or -1."""
        row = self._rows.get(item_id, -1)
        return row if row < len(self) else -1

    def rows(self, item_ids: Iterable[str]) -> np.ndarray:
        """Return each id's row, or -1."""
        rows = np.array([self._rows.get(item_id, -1) for item_id in item_ids], np.int64)
        rows[rows >= len(self)] = -1
        return rows

    def put(self, item_ids: list[str]) -> np.ndarray:
        """Return each id's row, adding new ones."""
        for item_id in set(item_ids).difference(self._rows):
            self._rows[item_id] = len(self.ids)
            self.ids.append(item_id)
        return np.fromiter(map(self._rows.__getitem__, item_ids), np.int32, len(item_ids))

    def settle(self) -> None:
        if new := self.ids[len(self) :]:
            self.keys = resized(self.keys, len(self.ids))
            self.keys[-len(new) :] = keys_of(new)
            if len(self) - len(self._order) > _UNORDERED_SHARE * len(self):
                self._put_in_order()

    def _put_in_order(self) -> None:
        if len(self._order) == len(self):
            return
        ids, old = self.ids, self._order.data
        new = sorted(range(len(old), len(self)), key=ids.__getitem__)
        places = [bisect_left(old, ids[row], key=ids.__getitem__) for row in new]
        self._order, self._ranks = np.insert(self._order, places, new), np.empty(len(self), np.int32)
        self._ranks[self._order] = np.arange(len(self), dtype=np.int32)
        self._precedence = -self._ranks


class _Ordered(Sequence[str]):
    def __init__(self, ids: list[str], order: np.ndarray) -> None:
        self._ids, self._order = ids, order

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, place: Any) -> Any:
        return self._ids[self._order[place]]
