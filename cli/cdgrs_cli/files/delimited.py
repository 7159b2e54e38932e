"""CSV and its kin: cells between commas, semicolons, tabs or vertical bars."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import accumulate, islice

from cdgrs import limits
from cdgrs_cli.files.sheets import BLOCK_ROWS, Block, Sheet

_SEPARATORS = ",;\t|"
_LINE_END = re.compile(r"\r\n?|\n")
_OPENING_LINES = 100

csv.field_size_limit(limits.MESSAGE_BYTES)


def delimited_sheets(data: bytes) -> list[Sheet]:
    """Return UTF-8 text as split by each separator. The header will tell which is meant."""
    unpadded = cache(partial(_unpad, data))

    def blocks(separator: str) -> Iterator[Block]:
        return _blocks(unpadded(separator), separator)

    def opening(separator: str) -> Block:
        lines = b"".join(islice(io.BytesIO(data), _OPENING_LINES))
        return next(_blocks(_unpad(lines, separator), separator, _OPENING_LINES, strict=False), ((), []))

    return [
        Sheet(
            partial(blocks, mark),
            separator=mark,
            opening=partial(opening, mark),
            text=partial(unpadded, mark),
        )
        for mark in _SEPARATORS
    ]


def _unpad(data: bytes, separator: str) -> bytes:
    """Drop the blanks around cells. Those inside quotes are part of the cell, and stay."""
    blanks = [b" ", "\N{NO-BREAK SPACE}".encode(), *([] if separator == "\t" else [b"\t"])]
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
    reader = csv.reader(
        io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), delimiter=separator, strict=strict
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
            raise ValueError(
                f"line {starts[-1]} has a quote that is not closed where its cell ends ({failure})"
            )
        if not rows:
            return
