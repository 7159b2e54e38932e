"""Sparse rows that can be rewritten one at a time."""

from typing import NamedTuple

import numpy as np


class Lines(NamedTuple):
    """Row r is `indices` and `values` from `start[r]`, for `length[r]` entries."""

    start: np.ndarray
    length: np.ndarray
    indices: np.ndarray
    values: np.ndarray

    def line(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return views of one row; the row -1 is empty."""
        start = self.start[row] if row >= 0 else 0
        part = slice(start, start + self.length[row] if row >= 0 else 0)
        return self.indices[part], self.values[part]

    def entries(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return some rows, compressed: offsets, indices and values."""
        lengths = self.length[rows]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.start[rows] - offsets[:-1], lengths)
        places += np.arange(len(places))
        return offsets, self.indices[places], self.values[places]


class GrowingLines:
    """A row that outgrows its room moves to the end of the pool, with half as much again to spare."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._room = lines.length.copy()
        self._used = len(lines.indices)

    def reserve(self, n_rows: int) -> None:
        """Add empty rows, up to this many."""
        start, length, indices, values = self.lines
        if n_rows > len(start):
            self.lines = Lines(resized(start, n_rows), resized(length, n_rows), indices, values)
            self._room = resized(self._room, n_rows)

    def set(self, row: int, indices: np.ndarray, values: np.ndarray) -> None:
        size = len(indices)
        if size > self._room[row]:
            self._move(row, size + size // 2 + 2)
        start = self.lines.start[row]
        self.lines.indices[start : start + size] = indices
        self.lines.values[start : start + size] = values
        self.lines.length[row] = size

    def _move(self, row: int, room: int) -> None:
        start, length, indices, values = self.lines
        start[row], self._room[row] = self._used, room
        self._used += room
        if self._used > len(indices):
            size = self._used + self._used // 8
            self.lines = Lines(start, length, resized(indices, size), resized(values, size))


def resized(array: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """Return a longer copy."""
    return np.concatenate([array, np.full((size - len(array), *array.shape[1:]), fill, array.dtype)])
