"""Values for some items, with 0 for all others."""

from typing import NamedTuple, Self

import numpy as np
from numba import njit


class SparseVector(NamedTuple):
    items: np.ndarray  # int32, ascending
    values: np.ndarray

    @classmethod
    def of(cls, dense: np.ndarray) -> Self:
        items = (dense != 0).nonzero()[0]
        return cls(items.astype(np.int32), dense[items])

    @property
    def nbytes(self) -> int:
        return self.items.nbytes + self.values.nbytes

    def at(self, items: np.ndarray) -> np.ndarray:
        return _look_up(self.items, self.values, items)

    def add_to(self, dense: np.ndarray) -> None:
        _add(self.items, self.values, dense)


@njit(cache=True)
def place_of(items: np.ndarray, item: int) -> int:
    """Return an item's place among ascending ones, or -1."""
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if items[middle] < item else (low, middle)
    return low if low < len(items) and items[low] == item else -1


@njit(cache=True)
def _look_up(items: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    found = np.zeros(len(wanted), np.float32)
    for n, item in enumerate(wanted):
        place = place_of(items, item)
        if place >= 0:
            found[n] = values[place]
    return found


@njit(cache=True)
def _add(items: np.ndarray, values: np.ndarray, dense: np.ndarray) -> None:
    for n, item in enumerate(items):
        dense[item] += values[n]
