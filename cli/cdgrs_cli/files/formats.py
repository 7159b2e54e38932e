"""Opening a file by what it holds, whatever its name."""

import codecs
import io
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from functools import lru_cache, partial
from itertools import compress, count, product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import webencodings

from cdgrs_cli.files.delimited import delimited_sheets
from cdgrs_cli.files.documents import JSON_START, json_sheets
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.sheets import BLOCK_ROWS, STRAY_BYTES, Block, Sheet, as_text, in_blocks

OFFLINE_DUCKDB: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_MIB = 2**20
_LARGEST_FILE = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 4
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_TYPED_CELLS = {
    "float": "{0}::VARCHAR::DOUBLE",  # Or 3.3 would be 3.29999995.
    "double": "{0}",
    "decimal": "{0}",
    "blob": "coalesce(encode(try(ST_AsText(ST_GeomFromWKB({0})))), {0})",
}
"""The SQL for those of Parquet's types that `as_text` spells. DuckDB spells the rest."""


def open_sheets(path: Path, options: ReadOptions) -> list[Sheet]:
    """Return the sheets of a file, or of standard input for `-`. A broken one raises ValueError."""
    data = _read(path)
    if data.startswith(_WORKBOOK):
        return _workbook_sheets(data)
    if data.startswith(b"PAR1"):
        return [Sheet(partial(_parquet_blocks, data), unit="row", flat=False)]
    try:
        encoding = webencodings.Encoding(options.encoding, codecs.lookup(options.encoding))
        text, _ = webencodings.decode(data, encoding, STRAY_BYTES)
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"{error}; name its encoding, as in --encoding cp1252") from None
    del data
    if JSON_START.match(text):
        return json_sheets(text)
    # Kept as UTF-8, which takes as little as a quarter of a string's memory.
    return delimited_sheets(text.encode(errors=STRAY_BYTES), options.separator)


def _read(path: Path) -> bytes:
    with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as stream:
        data, size = io.BytesIO(), path.stat().st_size if path.is_file() else 0
        while max(size, data.tell()) <= _LARGEST_FILE:
            if not data.write(stream.read(_MIB)):
                return data.getvalue()
    raise ValueError(
        f"it is over {_LARGEST_FILE // _MIB:,} MiB, a quarter of this machine's memory; split it"
    )


def _workbook_sheets(data: bytes) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names)
        grids = {one.name: one.to_python(skip_empty_area=False, preserve_errors=True) for one in sheets}
    except CalamineError as error:
        raise ValueError(f"cannot be read as a workbook: {error}") from None

    def blocks(name: str) -> Iterator[Block]:
        # A failed formula has a value, such as #REF!.
        rows = ([getattr(cell, "value", cell) for cell in row] for row in grids[name])
        return in_blocks(enumerate(rows, 1))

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
            names, cells, typed = zip(
                *_parquet_columns((), zip(table.columns, table.types, strict=True)), strict=True
            )
            yield [0], [list(names)]
            result = database.execute(f"SELECT {', '.join(cells)} FROM read_parquet(?)", [str(copy)])
            first, spell = 1, lru_cache(BLOCK_ROWS)(as_text)
            while rows := list(map(list, result.fetchmany(BLOCK_ROWS))):
                for index, row in product(compress(count(), typed), rows):
                    row[index] = spell(row[index])
                yield range(first, first + len(rows)), rows
                first += len(rows)
        except duckdb.Error as error:
            raise ValueError(f"cannot be read as Parquet: {str(error).splitlines()[0]}") from None


def _parquet_columns(parents: tuple[str, ...], columns: Any) -> Iterator[tuple[str, str, bool]]:
    """Yield the name of each column and each of its parts, its SQL, and whether that is typed."""
    for name, kind in columns:
        path = (*parents, name)
        cell = ".".join('"' + part.replace('"', '""') + '"' for part in path)
        text = "to_json({0})" if kind.id in ("list", "array", "map", "struct") else "{0}"
        sql = _TYPED_CELLS.get(kind.id, f"coalesce({text}::VARCHAR, '')")
        yield ".".join(path), sql.format(cell), kind.id in _TYPED_CELLS
        if kind.id == "struct":
            yield from _parquet_columns(path, kind.children)
