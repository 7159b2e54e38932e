"""CSV and its kin: cells between commas, semicolons, tabs, vertical bars or double colons."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, islice

from cdgrs import limits
from cdgrs_cli.files.sheets import BLOCK_ROWS, STRAY_BYTES, Block, Sheet

_SEPARATORS = [",", ";", "\t", "|", "::"]
_STAND_IN = "\x1f"
"""Replaces a longer separator, which the csv module cannot take. Such files have no quoting."""
_LINE_END = re.compile(r"\r\n?|\n")
_OPENING_LINES = 100

csv.field_size_limit(limits.MESSAGE_BYTES)


def delimited_sheets(data: bytes, separator: str | None) -> list[Sheet]:
    """Return UTF-8 text as split by the separator, or by each usual one: the header will tell."""
    return [_sheet(data, mark) for mark in ([separator.replace(r"\t", "\t")] if separator else _SEPARATORS)]


def _sheet(data: bytes, separator: str) -> Sheet:
    mark = separator if len(separator.encode()) == 1 else _STAND_IN

    def tidy(text: bytes) -> bytes:
        return _unpad(text if mark == separator else text.replace(separator.encode(), mark.encode()), mark)

    def opening() -> Block:
        lines = b"".join(islice(io.BytesIO(data), _OPENING_LINES))
        return next(_blocks(tidy(lines), mark, _OPENING_LINES, strict=False), ((), []))

    text = cache(partial(tidy, data))
    return Sheet(lambda: _blocks(text(), mark), separator=mark, opening=opening, text=text)


def _unpad(data: bytes, separator: str) -> bytes:
    """Drop the blanks around cells. Those inside quotes are part of the cell, and stay."""
    blanks = [blank.encode() for blank in " \N{NO-BREAK SPACE}\t" if blank != separator]
    if not any(blank in data for blank in blanks):
        return data
    edges = [separator.encode(), b"\r", b"\n"]
    pairs = (pair for blank in blanks for edge in edges for pair in (blank + edge, edge + blank))
    if not (
        any(pair in data for pair in pairs) or data.startswith(tuple(blanks)) or data.endswith(tuple(blanks))
    ):
        return data
    pad, inside = b"(?:%b)" % b"|".join(blanks), rb"[^%b\r\n]" % re.escape(separator.encode())
    quoted = rb'(?<!%b)%b*+("[^"]*+(?:""[^"]*+)*+")%b*+' % (inside, pad, pad)
    leading, trailing = rb"(?<!%b)%b++" % (inside, pad), rb"(?<![ \t\xa0])%b++(?!%b)" % (pad, inside)
    return re.sub(b"|".join([quoted, leading, trailing]), rb"\1", data)


def _blocks(data: bytes, separator: str, size: int = BLOCK_ROWS, strict: bool = True) -> Iterator[Block]:
    stream = io.TextIOWrapper(io.BytesIO(data), "utf-8", STRAY_BYTES, newline="")
    reader = csv.reader(
        stream, delimiter=separator, quotechar=None if separator == _STAND_IN else '"', strict=strict
    )
    while True:
        first, failure = reader.line_num + 1, None
        rows: list[list[str]] = []
        try:
            rows.extend(islice(reader, size))
        except csv.Error as error:
            failure = error
        if not failure and reader.line_num + 1 - first == len(rows):
            starts: list[int] | range = range(first, first + len(rows) + 1)
        else:
            starts = list(
                accumulate((1 + len(_LINE_END.findall(" ".join(row))) for row in rows), initial=first)
            )
        if rows:
            yield starts[:-1], rows
        if failure:
            cause = "a cell over 4 MiB, or " if "limit" in str(failure) else ""
            raise ValueError(f"line {starts[-1]} has {cause}a quote that is not closed where its cell ends")
        if not rows:
            return
