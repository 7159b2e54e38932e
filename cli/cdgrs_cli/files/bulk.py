"""The short cuts that read millions of plain rows as arrays. All else goes row by row."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from cdgrs import limits
from cdgrs_cli.files.sheets import STRAY_BYTES
from cdgrs_cli.files.table import Table

Cells = Sequence[str] | NDArray[np.bytes_]
"""A part of a column, as strings or as an array of UTF-8."""

_CHUNK_BYTES = 8 * 2**20
_NEWLINE = ord("\n")
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_ZERO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_ISO = re.compile(rb"0000-00-00([T ]00:00(:00(\.0{1,6})?)?Z?)?")
_MICROS_BY_DIGITS = {9: 10**6, 10: 10**6, 12: 10**3, 13: 10**3, 16: 1}


def column_blocks(table: Table) -> Iterator[tuple[Sequence[int], Mapping[str, Cells]]]:
    """Yield what `table.blocks` would, as arrays for as long as the text is plain."""
    line = table.header_line
    text = table.sheet.text() if table.sheet.text else b""
    if head := text and re.match(rb"(?:[^\r\n]*+\r?\n){%d}" % line, text):
        start = head.end()
        while start < len(text):
            end = text.find(b"\n", start + _CHUNK_BYTES) + 1 or len(text)
            chunk = text[start:end].replace(b"\r\n", b"\n")
            chunk = chunk.rstrip(b"\n") + b"\n" if end == len(text) else chunk
            if (columns := _split(chunk, table)) is None:
                break
            rows = chunk.count(b"\n")
            yield range(line + 1, line + 1 + rows), columns
            line, start = line + rows, end
        else:
            return
    yield from table.blocks(after=line)


def _split(chunk: bytes, table: Table) -> dict[str, NDArray[np.bytes_]] | None:
    """Return each field's cells, unless there are quotes, or rows that are ragged, empty or headers."""
    width, separator = len(table.header), table.sheet.separator
    if any(
        odd in chunk for odd in (b'"', b"\r", b"\0", separator.join(table.header).encode(errors=STRAY_BYTES))
    ):
        return None
    data = np.frombuffer(chunk + bytes(limits.ID_BYTES), np.uint8)
    ends = np.flatnonzero((data == _NEWLINE) | (data == ord(separator)))
    if len(ends) != width * chunk.count(b"\n") or (data[ends[width - 1 :: width]] != _NEWLINE).any():
        return None
    lengths = (np.diff(ends, prepend=-1) - 1).reshape(-1, width)
    if not lengths.any(axis=1).all():
        return None
    columns = {}
    for field, index in table.columns.items():
        length = lengths[:, index]
        longest = max(int(length.max()), 1)
        if longest > limits.ID_BYTES:
            return None
        cells = sliding_window_view(data, longest)[ends[index::width] - length]
        cells *= np.arange(longest) < length[:, None]
        columns[field] = cells.view(f"S{longest}").ravel()
    return columns


def as_strings(cells: Cells) -> Sequence[str]:
    """Return the cells as strings. Those in an array hold no line end."""
    if not isinstance(cells, np.ndarray):
        return cells
    return b"\n".join(cells.tolist()).decode(errors=STRAY_BYTES).split("\n")


def distinct(cells: NDArray[np.bytes_]) -> tuple[NDArray[np.bytes_], NDArray[np.intp]]:
    """Return the distinct cells, and each cell's place among them. Hashes sort faster than text."""
    words = cells.astype(f"S{-(-cells.itemsize // 8) * 8}").view(np.uint64).reshape(len(cells), -1)
    hashes = words[:, 0]
    for word in words.T[1:]:
        hashes = (hashes ^ hashes >> np.uint64(29)) * _MIXER + word
    keys, places = np.unique(hashes, return_inverse=True)
    found = np.empty(len(keys), cells.dtype)
    found[places] = cells
    collided = words.shape[1] > 1 and found[places].tobytes() != cells.tobytes()
    return np.unique(cells, return_inverse=True) if collided else (found, places)


def plain_micros(cells: Cells, latest_second: int) -> NDArray[np.int64] | None:
    """Return times that are all counts since 1970 or all ISO 8601 in UTC, and all in range."""
    try:
        if not isinstance(cells, np.ndarray) and max(map(len, cells)) > limits.ID_BYTES:
            return None
        text = np.asarray(cells, np.bytes_)
        shapes = distinct(np.frombuffer(text.tobytes().translate(_ZERO_DIGITS), text.dtype))[0].tolist()
        units = {_MICROS_BY_DIGITS.get(len(shape)) if shape.isdigit() else None for shape in shapes}
        if len(units) == 1 and (unit := units.pop()):
            micros = text.astype(np.int64) * unit
        elif all(map(_ISO.fullmatch, shapes)):
            micros = np.strings.rstrip(text, b"Z").astype("datetime64[us]").view(np.int64)
        else:
            return None
    except ValueError:
        return None
    # Before March 1973 a count may be zero-padded, and the very first moment needs care.
    return micros if micros.min() >= 10**14 and micros.max() <= latest_second * 10**6 else None
