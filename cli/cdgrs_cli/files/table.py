"""A file's rows under its header, and the account of those that are bad."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from heapq import nsmallest
from pathlib import Path

from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, invalid
from cdgrs_cli.files.cells import FAILED_FORMULA, Ambiguous, unguard
from cdgrs_cli.files.formats import open_sheets
from cdgrs_cli.files.headers import Layout, candidates, settle, simplify
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.sheets import Sheet
from cdgrs_cli.terminal import note

_HEADER_WITHIN_ROWS = 100
_PROBLEMS_SHOWN = 10
_CODE_FENCE = ["```"]
_STRAY_BYTE = re.compile(r"[\ud800-\udfff]")
_NAME_ENCODING = "name the encoding of the file, as in --encoding"


class EmptyFile(CdgrsError):
    """A file with no rows, and no header either."""


class Table:
    """A file whose header has been found: the first row, at any separator, that names the fields."""

    def __init__(self, path: Path, layout: Layout, options: ReadOptions) -> None:
        self.name = file_name(path)
        self.options = options
        self._optional = layout.optional
        self._last_line, self._short_line = 0, -1
        self._bad_lines: set[int] = set()
        self._problems: list[tuple[int, str]] = []
        if options.grid:
            raise invalid("--grid", "only ratings can be a grid")
        chosen = _chosen_columns(layout, options.columns or [])
        with self._reading():
            sheets = [one for one in open_sheets(path, options) if options.sheet in (None, one.name)]
            self.sheet, self.header_line, self.header = _find_header(sheets, layout, chosen, options)
            if any("\0" in name for name in self.header):
                raise ValueError(
                    f"it is not {options.encoding} text; unpack it, or {_NAME_ENCODING} utf-16le"
                )
            self.columns = settle(layout, self.header, chosen, self.sheet.flat)

    @property
    def ignored(self) -> list[str]:
        """The headers of the columns that hold no field."""
        return [name for index, name in enumerate(self.header) if name and index not in self.columns.values()]

    @property
    def refused(self) -> int:
        """The number of bad rows so far."""
        return len(self._bad_lines)

    @property
    def ends_short(self) -> bool:
        """Whether the last row read has fewer cells than the header, as in a file that is cut off."""
        return self._short_line == self._last_line

    def blocks(self, after: int = 0) -> Iterator[tuple[Sequence[int], dict[str, Sequence[str]]]]:
        """Yield the rows after a line, some at a time: their lines, and each field's cells."""
        header, after = self.header, max(after, self.header_line)
        with self._reading():
            for lines, rows in self.sheet.blocks():
                regular = set(map(len, rows)) == {len(header)} and all(map(any, rows)) and header not in rows
                if lines[0] <= after or not regular:
                    lines, rows = self._tidy(lines, rows, after)
                if rows:
                    self._last_line = lines[-1]
                    cells = list(zip(*rows, strict=True))
                    yield lines, {field: cells[index] for field, index in self.columns.items()}

    def cells(self, field: str) -> Iterator[str]:
        """Yield a whole column."""
        return (cell for _, columns in self.blocks() for cell in columns[field])

    def title(self, field: str) -> str:
        """Return the header of a field's column, if it has one."""
        return self.header[self.columns[field]] if field in self.columns else ""

    def text(self, field: str, cell: str) -> str:
        """Return what a cell says: nothing if it is marked as missing. Raise ValueError if it is damaged."""
        if self.options.missing and cell in self.options.missing:
            return ""
        if not cell.isascii() and _STRAY_BYTE.search(cell):
            raise ValueError(
                f"{field}: {quote(cell)} is not {self.options.encoding} text; {_NAME_ENCODING} cp1252"
            )
        if cell.startswith(("#", "Err")) and self.sheet.flat and FAILED_FORMULA.match(cell):
            way = f", or read it as empty with --missing '{cell}'" if field in self._optional else ""
            raise ValueError(f"{field}: {cell} is a failed formula; mend it{way}")
        return unguard(cell) if self.sheet.separator else cell

    def refuse(self, line: int, problem: Exception) -> None:
        """Count a row as bad. A value with two readings stops everything: an option will mend it."""
        message = f"{self.sheet.unit} {line}: {problem}"
        if isinstance(problem, Ambiguous):
            raise invalid(self.name, message)
        if line not in self._bad_lines:
            self._bad_lines.add(line)
            if len(self._problems) < _PROBLEMS_SHOWN or line < self._problems[-1][0]:
                self._problems = nsmallest(_PROBLEMS_SHOWN, [*self._problems, (line, message)])

    def finish(self) -> None:
        """Refuse the file if it has bad rows, or name them if they are to be skipped."""
        if self._problems and not self.options.skip_bad:
            count = f"{self.refused:,} bad rows" if self.refused > 1 else "1 bad row"
            first = self._problems[0][1]
            fields = (field for field in self.columns if field in self._optional and f": {field}: " in first)
            unread = next(
                (f"; --column {field}= ignores the column" for field in fields if field != "domain"), ""
            )
            raise invalid(
                self.name, f"{first} (the file is refused; --skip-bad leaves out its {count}{unread})"
            )
        for _, message in self._problems:
            note(f"skipped {message}")
        if self.refused > len(self._problems):
            note(f"skipped {self.refused - len(self._problems):,} more")

    def _tidy(
        self, lines: Sequence[int], rows: list[list[str]], after: int
    ) -> tuple[list[int], list[list[str]]]:
        """Drop titles, empty rows and repeated headers, and give the other rows the header's width."""
        width = len(self.header)
        kept = {}
        for line, row in zip(lines, rows, strict=True):
            if line <= after or not any(row) or row in (self.header, _CODE_FENCE):
                continue
            if any(row[width:]):
                way = "name every column in --header, and " if self.options.header else ""
                problem = (
                    f"{len(row)} cells under {width} headers; {way}quote any cell that holds the separator"
                )
                self.refuse(line, ValueError(problem))
            else:
                self._short_line = line if len(row) < width else self._short_line
                kept[line] = row[:width] + [""] * (width - len(row))
        return list(kept), list(kept.values())

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except EOFError:
            raise EmptyFile(*invalid(self.name, "it is empty").args) from None
        except ValueError as error:
            raise invalid(self.name, str(error)) from None
        except RecursionError:
            raise invalid(self.name, "it is nested too deeply") from None


def file_name(path: Path) -> str:
    """Return what a message calls a file."""
    return "standard input" if str(path) == "-" else str(path)


def _chosen_columns(layout: Layout, pairs: list[str]) -> dict[str, str]:
    fields = {simplify(field): field for field in layout.fields}
    chosen = {}
    for pair in pairs:
        field, equals, header = pair.partition("=")
        if not equals or simplify(field) not in fields:
            raise invalid(
                "--column", f"{quote(pair)} is not FIELD=HEADER for any of {', '.join(layout.fields)}"
            )
        chosen[fields[simplify(field)]] = header
    return chosen


def _find_header(
    sheets: list[Sheet], layout: Layout, chosen: dict[str, str], options: ReadOptions
) -> tuple[Sheet, int, list[str]]:
    """Return the sheet, line and cells of the row that best names the fields."""
    openings = []
    for sheet in sheets:
        lines, rows = sheet.opening() if sheet.opening else next(sheet.blocks(), ((), []))
        if filled := [(line, row) for line, row in zip(lines, rows, strict=True) if any(row)]:
            openings.append((sheet, dict(filled[:_HEADER_WITHIN_ROWS])))
    if not openings:
        raise (
            ValueError(f"there are no rows in a sheet {quote(options.sheet)}") if options.sheet else EOFError
        )
    if options.header:
        given = [name.strip() for name in options.header.split(",")]
        return _sheet_of_width(openings, len(given)), 0, given
    scored = []
    for sheet, opening in openings:
        for line, row in opening.items():
            found = candidates(layout, row, chosen)
            scored.append(
                (
                    (sum(field in found for field in layout.required), len(found), -line, len(row)),
                    sheet,
                    line,
                    row,
                )
            )
    fitting = {
        sheet.name: None for score, sheet, *_ in scored if sheet.name and score[0] == len(layout.required)
    }
    if len(fitting) > 1:
        raise ValueError(f"the sheets {', '.join(map(quote, fitting))} all fit; choose one with --sheet")
    return max(scored, key=lambda entry: entry[0])[1:]


def _sheet_of_width(openings: list[tuple[Sheet, dict[int, list[str]]]], width: int) -> Sheet:
    """Return the sheet or separator that splits the most rows, and then the most into that many cells."""
    widths = [list(map(len, rows.values())) for _, rows in openings]
    scores = [(len(found) - found.count(1), found.count(width)) for found in widths]
    best = [opening for opening, score in zip(openings, scores, strict=True) if score == max(scores)]
    sheet, rows = best[0]
    if any(other != rows for _, other in best) or (max(scores) == (0, 0) and sheet.separator):
        way = "--separator, as in --separator '|'" if sheet.separator else "--sheet"
        raise ValueError(f"it does not split into {width} columns in just one way; choose with {way}")
    return sheet
