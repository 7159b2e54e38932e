"""Sparse rows that can be rewritten one at a time."""

from typing import NamedTuple

import numpy as np

_SPARE_PART = 8  # one in so many
_ROWS_AT_ONCE = 256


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

    @classmethod
    def empty(cls, values: np.ndarray) -> "GrowingLines":
        """Return no rows yet. `values` is empty too, and gives their type and shape."""
        return cls(Lines(np.zeros(0, np.int64), np.zeros(0, np.int32), np.zeros(0, np.int32), values))

    def reserve(self, n_rows: int) -> None:
        """Add empty rows, up to this many."""
        start, length, indices, values = self.lines
        if n_rows > len(start):
            self.lines = Lines(resized(start, n_rows), resized(length, n_rows), indices, values)
            self._room = resized(self._room, n_rows)

    def set(self, row: int, indices: np.ndarray, values: np.ndarray) -> None:
        """Past the last row, it adds empty ones up to this one and beyond."""
        size = len(indices)
        if row >= len(self._room):
            self.reserve(row + _ROWS_AT_ONCE)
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
            size = self._used + self._used // _SPARE_PART
            self.lines = Lines(start, length, resized(indices, size), resized(values, size))


def resized(array: np.ndarray, size: int, fill: float = 0) -> np.ndarray:
    """Return a longer array to take its place. That has room to spare, so growing often takes linear time."""
    room = array.base
    if not (isinstance(room, np.ndarray) and len(room) >= size and _begins(array, room)):
        room = np.empty((size + size // _SPARE_PART, *array.shape[1:]), array.dtype)
        room[: len(array)] = array
    room[len(array) : size] = fill
    return room[:size]


def _begins(array: np.ndarray, whole: np.ndarray) -> bool:
    return array.__array_interface__ == whole[: len(array)].__array_interface__
