"""Opening a file by what it holds, whatever its name."""

import io
import json
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cdgrs_cli.files.delimited import delimited_sheets
from cdgrs_cli.files.sheets import BLOCK_ROWS, Block, Sheet, in_blocks
from cdgrs_cli.terminal import note

OFFLINE_DUCKDB: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_EMPTY_BYTES = 3  # Room for a byte-order mark.
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON = re.compile(rb'\s*(\[\s*)?\{\s*["}]')


def open_sheets(path: Path, encoding: str | None) -> list[Sheet]:
    """Return the sheets of a file, or of standard input for `-`. A broken one raises ValueError."""
    data = sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()
    if len(data) <= _EMPTY_BYTES:
        return []
    if data.startswith(_WORKBOOK):
        return _workbook_sheets(data)
    if data.startswith(b"PAR1"):
        return [Sheet(partial(_parquet_blocks, data), unit="row")]
    text = _decode(data, encoding)
    del data
    # Kept as UTF-8, which takes as little as a quarter of a string's memory.
    data = text.encode()
    del text
    return (
        [_json_sheet(data, array=bool(start[1]))] if (start := _JSON.match(data)) else delimited_sheets(data)
    )


def _decode(data: bytes, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit

    tried = [encoding.lower()] if encoding else ["utf-8", "windows-1252"]
    decoded = UnicodeDammit(data, user_encodings=tried)
    found = decoded.original_encoding or ""
    if decoded.contains_replacement_characters or not (found in tried or found.startswith("utf-")):
        raise ValueError(f"it is not text in {' or '.join(tried)}; name its encoding with --encoding")
    if found == "windows-1252" and not encoding:
        note("Reading the file as Windows-1252; --encoding names another.")
    return decoded.unicode_markup or ""


def _workbook_sheets(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise ValueError(f"cannot be read as a workbook: {error}") from None

    def blocks(name: str) -> Iterator[Block]:
        return in_blocks(enumerate(grids[name], 1))

    return [Sheet(partial(blocks, name), name, unit="row") for name in grids]


def _parquet_blocks(data: bytes) -> Iterator[Block]:
    import duckdb

    # A copy under a plain name, since DuckDB would take a user's path as a pattern or a URL.
    with TemporaryDirectory() as folder, duckdb.connect(config=OFFLINE_DUCKDB) as database:
        copy = Path(folder, "table.parquet")
        copy.write_bytes(data)
        try:
            database.execute("SET TimeZone = 'UTC'")
            table = database.read_parquet(str(copy))
            yield [0], [table.columns]
            cells = (_parquet_cell(f"#{index}", str(kind)) for index, kind in enumerate(table.types, 1))
            selected = ", ".join(f"coalesce({cell}, '')" for cell in cells)
            rows, first = database.execute(f"SELECT {selected} FROM read_parquet(?)", [str(copy)]), 1
            while block := rows.fetchmany(BLOCK_ROWS):
                yield range(first, first + len(block)), list(map(list, block))
                first += len(block)
        except duckdb.Error as error:
            raise ValueError(f"cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def _parquet_cell(column: str, kind: str) -> str:
    """Return the SQL that does for a column what `as_text` does for a value."""
    if kind.endswith("]"):
        return f"to_json({column}::VARCHAR[])::VARCHAR"
    if kind.startswith(("MAP", "STRUCT")):
        return f"to_json({column})::VARCHAR"
    if kind in ("FLOAT", "DOUBLE"):
        return rf"regexp_replace({column}::VARCHAR, '\.0$', '')"
    return f"decode({column})" if kind == "BLOB" else f"{column}::VARCHAR"


def _json_sheet(data: bytes, array: bool) -> Sheet:
    """Read JSON Lines, or one array of objects. The header is every key that occurs."""
    decode = json.JSONDecoder(parse_int=str, parse_constant=str).decode

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        stream = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        for line, text in enumerate([stream.read()] if array else stream, 1):
            try:
                value = decode(text.rstrip() or "{}")
            except json.JSONDecodeError as error:
                raise ValueError(f"line {line + error.lineno - 1} is not JSON: {error.msg}") from None
            except RecursionError:
                raise ValueError(f"line {line} is nested too deeply") from None
            for number, record in enumerate(value, 1) if array else [(line, value)]:
                if not isinstance(record, dict):
                    raise ValueError(f"record {number} is not a JSON object")
                yield number, record

    header = list({key: None for _, record in records() for key in record})

    def blocks() -> Iterator[Block]:
        yield [0], [header]
        yield from in_blocks((line, map(record.get, header)) for line, record in records())

    return Sheet(blocks, unit="record" if array else "line")
