"""Long columns as numbers, so that each distinct cell is checked and kept only once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from cdgrs.checks import check_id
from cdgrs_cli.files.bulk import Cells, as_strings, distinct
from cdgrs_cli.files.fields import BAD_CELL
from cdgrs_cli.files.table import Table

T = TypeVar("T")


@dataclass(frozen=True)
class Coded:
    """A column of text: row r holds `names[codes[r]]`."""

    names: list[str]
    codes: NDArray[np.int32]


class Coder(dict[str, int], Generic[T]):
    """Maps a cell to the place of its value in `parsed`, or to a negative number if it is bad."""

    def __init__(self, table: Table, field: str, parse: Callable[[str], T]) -> None:
        self.parsed: list[T] = []
        self._table = table
        self._field = field
        self._parse = parse
        self._codes: dict[T, int] = {}
        self._problems: list[Exception] = []

    @staticmethod
    def of_ids(table: Table, field: str) -> "Coder[str]":
        """Return a coder that takes any valid id as it is."""

        def checked(text: str) -> str:
            check_id(field, text)
            return text

        return Coder(table, field, checked)

    def __missing__(self, cell: str) -> int:
        try:
            value = self._parse(self._table.text(self._field, cell))
        except BAD_CELL as problem:
            self._problems.append(problem.with_traceback(None))
            code = -len(self._problems)
        else:
            code = self._codes.setdefault(value, len(self.parsed))
            if code == len(self.parsed):
                self.parsed.append(value)
        self[cell] = code
        return code

    def encode(self, lines: Sequence[int], cells: Cells) -> NDArray[np.int32]:
        """Return the cells' codes, and tell the table of the bad ones."""
        found, places = distinct(cells) if isinstance(cells, np.ndarray) else (cells, slice(None))
        codes = np.fromiter(map(self.__getitem__, as_strings(found)), np.int32, len(found))[places]
        for row in np.flatnonzero(codes < 0).tolist():
            self._table.refuse(lines[row], self._problems[~codes[row]])
        return codes
