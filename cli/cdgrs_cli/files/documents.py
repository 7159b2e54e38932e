"""JSON as a table: JSON Lines, an array, or an object such as GeoJSON's that holds one."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from cdgrs_cli.files.sheets import Absent, Block, Sheet, in_blocks

Records = Iterable[tuple[int, Any]]

_DECODER = json.JSONDecoder(parse_constant=lambda word: None if word == "NaN" else word, strict=False)
_GAP = re.compile(r"(?:\s++|(?:```|//|#)[^\r\n]*+)*+")
"""What may stand between values: blanks, comments and code fences."""
JSON_START = re.compile(_GAP.pattern + r'(?:(\[\s*+)?\{\s*+["}]|\[\s*+\]\s*+\Z)')


def json_sheets(text: str) -> list[Sheet]:
    """Return each list of objects that may be the table. The header will tell which is meant."""
    (_, first), *others = islice(_values(text), 2)
    if others:
        return [_sheet(partial(_values, text), "", "line")]
    if _holds_no_rows(first):
        return []
    lists = {"": first} if isinstance(first, list) else {"": [first], **_flat(first)}
    return [
        _sheet(partial(enumerate, records, 1), name, "record")
        for name, records in lists.items()
        if isinstance(records, list) and records and isinstance(records[0], dict)
    ]


def _holds_no_rows(value: Any) -> bool:
    """As `{"items": []}` does. `{"id": "a", "tags": []}` is a row."""
    if not isinstance(value, dict):
        return False
    parts = [value.get("features")] if value.get("type") == "FeatureCollection" else value.values()
    return all(part == [] for part in parts)


def _values(text: str) -> Records:
    """Yield the values that follow one another, each with its first line."""
    line, previous, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and (start := gap.end()) < len(text):
        line, previous = line + text.count("\n", previous, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise ValueError(f"the JSON that starts on line {line} is broken: {error}") from None
        yield line, value


def _sheet(records: Callable[[], Records], name: str, unit: str) -> Sheet:
    """The header is every key that occurs."""
    header: dict[str, Any] = {}
    for number, record in records():
        if not isinstance(record, dict):
            raise ValueError(f"{unit} {number} is not a JSON object")
        header |= _flat(record)

    def blocks() -> Iterator[Block]:
        yield [0], [list(header)]
        yield from in_blocks((number, _cells(_flat(record), header)) for number, record in records())

    return Sheet(blocks, name, unit=unit, flat=False)


def _cells(record: dict[str, Any], header: Iterable[str]) -> list[Any]:
    """The parts of a null are null too."""
    nulls = tuple(f"{key}." for key, value in record.items() if value is None)
    return [record[key] if key in record else None if key.startswith(nulls) else Absent() for key in header]


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    """Add the keys of inner objects, as `location.name`. A GeoJSON feature's properties are its own."""
    if dict not in map(type, record.values()):
        return record
    if record.get("type") == "Feature":
        properties = record.get("properties")
        record = {key: record[key] for key in record if key not in ("type", "properties")}
        record |= properties if isinstance(properties, dict) else {}
    inner = ((key, _flat(value)) for key, value in record.items() if isinstance(value, dict))
    return record | {f"{key}.{name}": value for key, values in inner for name, value in values.items()}
