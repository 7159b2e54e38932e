"""A signal's value for each item, in the forms that are cheapest to add up and to remember."""

from typing import NamedTuple, Protocol

import numpy as np

from cdgrs_domain.models.sparse_vector import SparseVector, add_at, add_scaled, places_of


class Values(Protocol):
    @property
    def nbytes(self) -> int:
        """The memory that is this member's alone."""

    def at(self, items: np.ndarray) -> np.ndarray:
        """Return the values of some items."""

    def add_to(self, total: np.ndarray, weight: float) -> None:
        """Add the weighted value of every item."""


class Dense(NamedTuple):
    """A value for every item. Only float32 ones can be added up."""

    by_item: np.ndarray

    @property
    def nbytes(self) -> int:
        return self.by_item.nbytes

    def at(self, items: np.ndarray) -> np.ndarray:
        return self.by_item.take(items)

    def add_to(self, total: np.ndarray, weight: float) -> None:
        add_scaled(total, self.by_item, weight)


class Shared(Dense):
    """Values that are the same for every member."""

    @property
    def nbytes(self) -> int:
        return 0


class OnSharedItems(SparseVector):
    """One member's values, for an array of items that is kept elsewhere."""

    @property
    def nbytes(self) -> int:
        return self.values.nbytes


NO_VALUES = SparseVector.of(np.zeros(0, np.float32))


def smallest(by_item: np.ndarray) -> SparseVector | Dense:
    """Return values in the form that takes least memory."""
    return SparseVector.of(by_item) if 2 * np.count_nonzero(by_item) < len(by_item) else Dense(by_item)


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
