"""A file of any format, as sheets of text cells that know their line."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice
from typing import Any

Block = tuple[Sequence[int], list[list[str]]]
"""Some rows, and the line on which each starts."""

BLOCK_ROWS = 2_000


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
        case float() if value.is_integer():
            return str(int(value))
        case date():
            return value.isoformat()
        case list() | tuple():
            return json.dumps(list(map(as_text, value)), ensure_ascii=False)
        case dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
