"""The rows of a domain's users."""

from collections.abc import Iterable

import numpy as np

from cdgrs.user_context import NO_KEYS, find_sorted, keys_of


class Users:
    """A user keeps their row for the life of the replica. With their last rating, their id goes."""

    def __init__(self) -> None:
        self.keys = NO_KEYS
        self.ids: list[str] = []
        self.sorted_keys = NO_KEYS
        self._sorted_rows = np.full(1, -1)  # The last entry is the row of a key that is not found.

    def rows(self, keys: np.ndarray) -> np.ndarray:
        """Return each key's row, or -1."""
        return self._sorted_rows[find_sorted(self.sorted_keys, keys)]

    def rows_of_ids(self, user_ids: Iterable[str]) -> np.ndarray:
        return self.rows(keys_of(user_ids))

    def put(self, keys: np.ndarray, user_ids: list[str]) -> np.ndarray:
        """Return the rows of distinct keys, adding new ones, and set their ids."""
        new = np.sort(keys[self.rows(keys) < 0])
        if len(new):
            places = self.sorted_keys.searchsorted(new)
            self._sorted_rows = np.insert(self._sorted_rows, places, len(self.keys) + np.arange(len(new)))
            self.sorted_keys = np.insert(self.sorted_keys, places, new)
            self.keys = np.concatenate([self.keys, new])
            self.ids += [""] * len(new)
        rows = self.rows(keys)
        for row, user_id in zip(rows.tolist(), user_ids, strict=True):
            self.ids[row] = user_id
        return rows
