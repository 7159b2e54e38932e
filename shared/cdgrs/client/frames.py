"""The columns of a pandas or Polars frame. Neither library is imported: whoever has a frame has done that."""

import math
import struct
import sys
import warnings
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any, Protocol

from cdgrs.client.cells import Reader, plain
from cdgrs.errors import CdgrsError, invalid

if TYPE_CHECKING:
    from typing_extensions import TypeIs

_FRAME_CLASSES = (("pandas", "DataFrame"), ("polars", "DataFrame"), ("polars", "LazyFrame"))
_FLOAT32 = struct.Struct("f")
_FLOAT32_DIGITS = range(6, 10)
_EXACT_FLOAT32 = 2**24


class Frame(Protocol):
    """A pandas or Polars DataFrame, or a Polars LazyFrame."""

    @property
    def columns(self) -> Any: ...


def is_frame(rows: object) -> "TypeIs[Frame]":
    return any(
        isinstance(rows, getattr(sys.modules.get(module), name, ())) for module, name in _FRAME_CLASSES
    )


def bad_cell(column: str, row: int, problem: str) -> CdgrsError:
    """Rows count from 0, by position."""
    return invalid(f"column {column}, row {row}", problem)


class Columns:
    """A frame's columns by name, with those levels of a pandas index that have a name."""

    def __init__(self, frame: Any, first_row: int = 0) -> None:
        if is_frame(frame) and hasattr(type(frame), "collect"):
            frame = frame.collect()  # type: ignore[attr-defined]
        self.height: int = len(frame)
        self.first_row = first_row
        self._series = {name: frame[name] for name in frame.columns}
        if len(self._series) < len(names := list(frame.columns)):
            raise invalid(f"column {max(names, key=names.count)}", "the frame has it twice")
        if hasattr(type(frame), "index"):
            levels = {name: frame.index.get_level_values(name) for name in frame.index.names if name}
            self._series = levels | self._series
        self._unread = dict.fromkeys(self._series)

    @property
    def names(self) -> Collection[Any]:
        return self._series.keys()

    def read(self, name: str, reader: Reader, *, required: bool = False) -> list[Any]:
        """Return a column's values, with None for each one that is missing."""
        if name not in self._series:
            if required:
                raise invalid(f"column {name}", f"is missing; the frame has {_joined(self.names) or 'none'}")
            return [None] * self.height
        self._unread.pop(name, None)
        series, values = self._series[name], list[Any]()
        cells: Iterable[Any] = map(plain, series.to_list())
        if str(series.dtype).lower() in ("float32", "float[pyarrow]"):
            cells = (_as_written(cell, name) for cell in cells)
        try:
            for cell in cells:
                if cell is None and required:
                    raise ValueError("is missing")
                values.append(None if cell is None else reader(cell))
        except ValueError as error:
            raise bad_cell(name, self.first_row + len(values), str(error)) from None
        return values

    def check_domain(self, domain: str) -> None:
        """An export has the rows of every domain, which must not all go into one."""

        def check(cell: Any) -> None:
            if cell != domain:
                raise ValueError(f"is {cell!r}, and this call is for {domain!r}")

        self.read("domain", check)

    def warn_of_unread(self) -> None:
        if self._unread:
            warnings.warn(f"CDGRS ignores the frame's columns {_joined(self._unread)}", stacklevel=1)


def _as_written(cell: float | None, column: str) -> float | None:
    """Return the shortest number that gives this float32, so that a price of 9.9 equals a budget of 9.9."""
    if cell is None or math.isinf(cell):
        return cell
    if column.endswith("_id") and abs(cell) >= _EXACT_FLOAT32:
        raise ValueError(f"{cell!r} is no exact id; make the column text or integers")
    shorter = (float(f"{cell:.{digits}g}") for digits in _FLOAT32_DIGITS)
    return next(number for number in shorter if _FLOAT32.pack(number) == _FLOAT32.pack(cell))


def _joined(names: Iterable[Any]) -> str:
    return ", ".join(map(str, names))
