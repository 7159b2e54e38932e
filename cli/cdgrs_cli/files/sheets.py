"""A file of any format, as sheets of text cells that know their line."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import islice
from typing import Any

Block = tuple[Sequence[int], list[list[str]]]
"""Some rows, and the line on which each starts."""

BLOCK_ROWS = 2_000
STRAY_BYTES = "surrogateescape"
"""Bytes that are no text stay apart from it, and matter only in a cell that is used."""


class Numeral(str):
    """A fraction that was stored as a number, so that its point is a decimal one."""


class Absent(str):
    """The empty cell of a key that a JSON object lacks. Unlike a null, it clears nothing."""


@dataclass(frozen=True)
class Sheet:
    """One way to see a file as rows: a workbook's sheet, or text split at one separator."""

    blocks: Callable[[], Iterator[Block]]
    name: str = ""
    separator: str = ""
    unit: str = "line"
    opening: Callable[[], Block] | None = None
    """The first rows, where they are quicker to get than the first block."""
    text: Callable[[], bytes] | None = None
    """The UTF-8 that `blocks` splits at `separator`."""
    flat: bool = True
    """Whether it is text or a workbook, whose header is a row like any other."""


def in_blocks(rows: Iterable[tuple[int, Iterable[Any]]]) -> Iterator[Block]:
    """Turn numbered rows of typed values into blocks of text."""
    rows = iter(rows)
    while block := list(islice(rows, BLOCK_ROWS)):
        yield [line for line, _ in block], [list(map(as_text, values)) for _, values in block]


def as_text(value: Any) -> str:
    """Spell a typed value as a CSV file would. A whole number has no `.0`, since it may be an id."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() | Decimal():
            return (
                str(int(value))
                if float(value).is_integer()
                else Numeral(float(value))
                if value == value
                else ""
            )
        case bytes():
            return value.decode(errors=STRAY_BYTES)
        case date():
            return value.isoformat()
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
