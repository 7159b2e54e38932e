"""A signal's value for each item, in the forms that are cheapest to add up and to remember."""

from typing import NamedTuple, Protocol

import numpy as np

from cdgrs_domain.models.sparse_vector import add_at, add_scaled, places_of


class Values(Protocol):
    @property
    def nbytes(self) -> int:
        """The memory that is this member's alone."""

    def at(self, items: np.ndarray) -> np.ndarray:
        """Return the values of some items."""

    def add_to(self, total: np.ndarray, weight: float) -> None:
        """Add the weighted value of every item."""


class Shared(NamedTuple):
    """Values that are the same for every member."""

    by_item: np.ndarray

    @property
    def nbytes(self) -> int:
        return 0

    def at(self, items: np.ndarray) -> np.ndarray:
        return self.by_item.take(items)

    def add_to(self, total: np.ndarray, weight: float) -> None:
        add_scaled(total, self.by_item, weight)


class Dense:
    """One member's values. Once they have been added up, only the digits that explain a score are kept."""

    def __init__(self, by_item: np.ndarray) -> None:
        self._by_item = by_item

    @property
    def nbytes(self) -> int:
        return self._by_item.nbytes

    def at(self, items: np.ndarray) -> np.ndarray:
        return self._by_item.take(items)

    def add_to(self, total: np.ndarray, weight: float) -> None:
        add_scaled(total, self._by_item.astype(np.float32, copy=False), weight)
        self._by_item = self._by_item.astype(np.float16)


class ItemColumns(NamedTuple):
    """Columns of numbers that describe some of the items, and that all members share."""

    columns: np.ndarray  # one for each of `items`
    items: np.ndarray  # -1 for an item that is gone
    column_of: np.ndarray  # for every item; -1 for one without

    @classmethod
    def of(cls, columns: np.ndarray, items: np.ndarray, n_items: int) -> "ItemColumns":
        return cls(columns, items, places_of(items, n_items))


class Linear(NamedTuple):
    """One member's coefficients times each item's column of a table; 0 for an item without one."""

    coefficients: np.ndarray
    table: ItemColumns

    @property
    def nbytes(self) -> int:
        return self.coefficients.nbytes

    def at(self, items: np.ndarray) -> np.ndarray:
        places = self.table.column_of.take(items)
        return self.coefficients @ self.table.columns.take(places, axis=1) * (places >= 0)

    def add_to(self, total: np.ndarray, weight: float) -> None:
        add_at(total, self.table.items, self.coefficients @ self.table.columns, weight)
