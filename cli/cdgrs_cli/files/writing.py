"""Writing a table so that it reads back unchanged, and its text stays text."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

from cdgrs.errors import invalid
from cdgrs_cli.files.cells import guard, join_list
from cdgrs_cli.files.sheets import as_text
from cdgrs_cli.terminal import printable

Columns = Mapping[str, type]
"""Each column's name and kind: str, float, bool, list (of text) or datetime (as microseconds)."""

Blocks = Iterable[Sequence[Sequence[Any]]]
"""Some rows at a time, column by column."""

_PLAIN_CELLS = re.compile(r"(?:\w[\w./:-]*+,?)*+", re.ASCII)
_AMOUNTS = ("price", "budget", "rating")
_LIKE_THOUSANDS = re.compile(r"\A[1-9]\d{0,2}\.\d{3}\Z")
"""An amount such as 1.234, which gets one more zero so that it has one reading."""
_PARQUET_TYPES = {
    str: "VARCHAR",
    float: "DOUBLE",
    bool: "BOOLEAN",
    list: "VARCHAR[]",
    datetime: "TIMESTAMPTZ",
}


def write_table(path: Path | None, columns: Columns, blocks: Blocks) -> None:
    """Write CSV to standard output, or a file in the format of its suffix, whole or not at all."""
    if path is None or str(path) == "-":
        _write_csv(sys.stdout, ",", columns, blocks)
        return
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise invalid(str(path), f"the name must end in one of {', '.join(_WRITERS)}")
    if not path.parent.is_dir():
        raise invalid(str(path), "its folder does not exist")
    with TemporaryDirectory(dir=path.parent, prefix=".cdgrs-") as folder:
        draft = Path(folder, f"table{path.suffix}").absolute()
        write(draft, columns, blocks)
        draft.replace(path)


def _rows(columns: Columns, blocks: Blocks) -> Iterator[tuple[Any, ...]]:
    for block in blocks:
        spelt = (
            _iso(cells) if kind is datetime else cells
            for kind, cells in zip(columns.values(), block, strict=True)
        )
        yield from zip(*spelt, strict=True)


def _iso(micros: Sequence[int]) -> list[str]:
    import numpy as np

    times = np.datetime_as_string(np.array(micros, "datetime64[us]"), timezone="UTC").tolist()
    return [time.replace(".000000", "") for time in times]


def _write_csv(stream: TextIO, separator: str, columns: Columns, blocks: Blocks) -> None:
    """Write column by column, and quote padded cells too, which the csv module would leave bare."""
    needs_quotes = re.compile(rf'[{separator}"\r\n]|\A\s|\s\Z').search
    shown = printable if stream.isatty() else str

    def spell(value: Any) -> str:
        text = shown(guard(value)) if isinstance(value, str) else as_text(value)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def spell_column(name: str, kind: type, cells: Sequence[Any]) -> Iterable[str]:
        if kind is datetime:
            return _iso(cells)
        if name.endswith(_AMOUNTS):
            return map(
                {cell: _LIKE_THOUSANDS.sub(r"\g<0>0", spell(cell)) for cell in set(cells)}.__getitem__, cells
            )
        if (
            kind is str
            and _PLAIN_CELLS.fullmatch(joined := ",".join(cells))
            and joined.count(",") < len(cells)
        ):
            return cells
        cells = list(map(join_list, cells)) if kind is list else cells
        return map({cell: spell(cell) for cell in set(cells)}.__getitem__, cells)

    header = [separator.join(columns)]
    for block in blocks:
        rows = zip(*starmap(spell_column, zip(columns, columns.values(), block, strict=True)), strict=True)
        stream.write("\n".join([*header, *map(separator.join, rows), ""]))
        header = []
    stream.write("\n".join([*header, ""]))


def _write_delimited(separator: str, path: Path, columns: Columns, blocks: Blocks) -> None:
    with path.open("w", encoding="utf-8", newline="") as stream:
        _write_csv(stream, separator, columns, blocks)


def _write_json_lines(path: Path, columns: Columns, blocks: Blocks) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(
            encode(dict(zip(columns, row, strict=True))) + "\n" for row in _rows(columns, blocks)
        )


def _write_parquet(path: Path, columns: Columns, blocks: Blocks) -> None:
    import duckdb

    from cdgrs_cli.files.formats import OFFLINE_DUCKDB

    lines = path.with_suffix(".jsonl")
    _write_json_lines(lines, columns, blocks)
    types = {name: _PARQUET_TYPES[kind] for name, kind in columns.items()}
    try:
        with duckdb.connect(config=OFFLINE_DUCKDB) as database:
            database.read_json(str(lines), columns=types, format="newline_delimited").write_parquet(str(path))
    except duckdb.Error as error:
        raise OSError(str(error).splitlines()[0]) from None


def _write_workbook(path: Path, columns: Columns, blocks: Blocks) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        writers = {str: sheet.write_string, float: sheet.write_number, bool: sheet.write_boolean}
        writers[int] = sheet.write_number
        sheet.write_row(0, 0, columns)
        for number, row in enumerate(_rows(columns, blocks), 1):
            for index, value in enumerate(row):
                cell = join_list(value) if isinstance(value, list) else value
                if isinstance(cell, float) and float(f"{cell:.16g}") != cell:
                    cell = str(cell)  # A number cell would lose the last digit.
                if cell not in (None, "") and writers[type(cell)](number, index, cell):
                    raise invalid(
                        "xlsx", "a sheet ends at 1,048,576 rows and a cell at 32,767 characters; use .csv"
                    )


_WRITERS: dict[str, Callable[[Path, Columns, Blocks], None]] = {
    ".csv": partial(_write_delimited, ","),
    ".tsv": partial(_write_delimited, "\t"),
    ".jsonl": _write_json_lines,
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
