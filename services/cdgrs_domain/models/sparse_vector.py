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

    def add_to(self, total: np.ndarray, weight: float = 1.0) -> None:
        add_at(total, self.items, self.values, weight)


def places_of(items: np.ndarray, n_items: int) -> np.ndarray:
    """Return every item's place among some, or -1. Those may hold -1 too."""
    places = np.full(n_items + 1, -1)
    places[items] = np.arange(len(items))
    return places[:-1]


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
def add_at(total: np.ndarray, items: np.ndarray, values: np.ndarray, weight: float) -> None:
    """Add weighted values to some items' totals. The item -1 is passed over."""
    for n, item in enumerate(items):
        if item >= 0:
            total[item] += np.float32(weight) * values[n]


@njit(cache=True)
def add_scaled(total: np.ndarray, values: np.ndarray, weight: float) -> None:
    for item in range(len(total)):
        total[item] += np.float32(weight) * values[item]


@njit(cache=True, nogil=True)
def add_rows(
    indptr: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    total: np.ndarray,
) -> None:
    """Add weighted rows of a compressed matrix to `total`, skipping rows and columns out of range."""
    for index, row in enumerate(rows):
        if 0 <= row < len(indptr) - 1:
            for entry in range(indptr[row], indptr[row + 1]):
                if indices[entry] < len(total):
                    total[indices[entry]] += weights[index] * values[entry]
