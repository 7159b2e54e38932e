"""Values for some items, with 0 for all others."""

from typing import NamedTuple, Self

import numpy as np
from numba import njit

ALL = slice(None)
Items = np.ndarray | slice
"""Some item rows, or ALL."""


class SparseVector(NamedTuple):
    items: np.ndarray  # ascending
    values: np.ndarray
    size: int

    @classmethod
    def of(cls, dense: np.ndarray) -> Self:
        items = np.flatnonzero(dense != 0)
        return cls(items.astype(np.int32), dense[items].astype(np.float32, copy=False), len(dense))

    @property
    def nbytes(self) -> int:
        return self.items.nbytes + self.values.nbytes

    def at(self, items: Items) -> np.ndarray:
        if isinstance(items, np.ndarray):
            return _look_up(self.items, self.values, items)
        dense = np.zeros(self.size, np.float32)
        dense[self.items] = self.values
        return dense


@njit(cache=True, nogil=True)
def _look_up(items: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    found = np.zeros(len(wanted), np.float32)
    for n, item in enumerate(wanted):
        low, high = 0, len(items)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if items[middle] < item else (low, middle)
        if low < len(items) and items[low] == item:
            found[n] = values[low]
    return found
