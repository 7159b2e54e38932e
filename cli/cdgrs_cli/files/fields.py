"""A table's cells as values: ids, domains, numbers, times and positions."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain, pairwise
from typing import TypeVar
from unicodedata import normalize

from cdgrs.checks import check_domain, check_id, quote
from cdgrs.errors import CdgrsError, invalid
from cdgrs.v1.position_pb2 import Position
from cdgrs_cli.files.cells import Ambiguous, parse_flag, parse_status
from cdgrs_cli.files.headers import is_status, means_shown
from cdgrs_cli.files.numbers import NumberReader
from cdgrs_cli.files.positions import PositionReader
from cdgrs_cli.files.table import Table
from cdgrs_cli.files.times import TimeReader
from cdgrs_cli.options import bounds, named_numbers

T = TypeVar("T")
Row = dict[str, str]
BAD_CELL = (ValueError, CdgrsError)


class Fields:
    """Reads the fields of one table. A bad cell raises one of BAD_CELL as `field: problem`."""

    def __init__(self, table: Table, domains: Collection[str] | None, *, needs_domain: bool = True) -> None:
        """Take the cluster's domains, or None to accept any."""
        self.table = table
        self.line = 0
        self.unread_hours: list[str] = []  # a remark on each row that is kept without them
        self.scales: dict[str, tuple[float, float]] = {}  # of the domains, where they are known
        self._domains = domains
        options = table.options
        levels = named_numbers("--levels", options.levels.split(",") if options.levels else None)
        self._levels = {word.strip().casefold(): value for word, value in levels.items()}
        self.rating_scale = bounds("--rating-scale", options.rating_scale)
        self._numbers: dict[str, NumberReader] = {}
        self.times = TimeReader(partial(table.cells, "timestamp"), options.dates)
        self._positions = PositionReader(
            partial(table.cells, "position"), table.title("position"), options.coordinates
        )
        if options.domain and domains is not None:
            check_domain("--domain", options.domain, domains)
        if needs_domain and not options.domain and "domain" not in table.columns:
            raise invalid(table.name, "there is no domain column; give --domain")

    def read_rows(self, build: Callable[[Row], T]) -> list[T]:
        """Build a value from each row, and settle what happens to the bad ones."""
        built = []
        for (line, row), following in pairwise(chain(self._rows(), [(0, {})])):
            self.line = line
            try:
                if not following[0] and _is_totals(row):
                    raise ValueError("this looks like a row of totals")
                built.append(build({field: self.table.text(field, cell) for field, cell in row.items()}))
            except BAD_CELL as problem:
                self.table.refuse(line, problem)
        self.table.finish()
        return built

    def _rows(self) -> Iterator[tuple[int, Row]]:
        for lines, columns in self.table.blocks():
            for line, *cells in zip(lines, *columns.values(), strict=True):
                yield line, dict(zip(columns, cells, strict=True))

    def domain(self, text: str) -> str:
        """Return a row's domain, which may be written in another letter case."""
        given = self.table.options.domain
        name = text or given or ""
        if self._domains is not None and name not in self._domains:
            loose = normalize("NFKC", name).strip().casefold()
            name = next((known for known in self._domains if known.casefold() == loose), name)
        if given and name != given:
            raise ValueError(
                f"domain: {quote(name)} is not that of --domain; --column domain= overrides the file"
            )
        if self._domains is None:
            check_id("domain", name)
        else:
            check_domain("domain", name, self._domains)
        return name

    def number(self, field: str, text: str | None, *, large: bool = False) -> float | None:
        """Return a number, or None if it is unknown. Only a large one may have its thousands marked."""
        if not text:
            return None
        if field not in self._numbers:
            column = partial(self.table.cells, field)
            self._numbers[field] = NumberReader(column, self.table.options.decimal, self._levels, large)
        return parse_field(field, self._numbers[field], text)

    def micros(self, text: str) -> int:
        """Return the timestamp, or 0 if it is unknown."""
        return parse_field("timestamp", self.times, text)

    def hidden(self, text: str) -> bool | None:
        """Return whether an item is hidden, which a column such as `is_active` says by no."""
        if is_status(self.table.title("hidden")):
            return parse_status(text)
        flag = parse_field("hidden", parse_flag, text)
        return flag if flag is None else flag != means_shown(self.table.title("hidden"))

    def position(self, row: Row) -> Position | None:
        """Return the position, from two columns or from one. Sources write 0, 0 for an unknown one."""
        parts = [row.get("latitude"), row.get("longitude")]
        if not any(parts):
            parts[:] = parse_field("position", self._positions, row.get("position", ""))
        latitude, longitude = self.number("latitude", parts[0]), self.number("longitude", parts[1])
        if latitude == longitude and not latitude:
            return None
        if latitude is None or longitude is None:
            raise ValueError("position: give both latitude and longitude, or neither")
        return Position(latitude=latitude, longitude=longitude)


def _is_totals(row: Row) -> bool:
    """Say whether a row holds a word such as Total, some numbers, and nothing else."""
    cells = list(filter(None, row.values()))
    words = [cell for cell in cells if not re.search(r"\d", cell) or re.search(r"[^\W\d]", cell)]
    return len(cells) > 1 and [word.casefold().rstrip(":") for word in words] in (
        ["total"],
        ["totals"],
        ["sum"],
    )


def parse_field(field: str, parse: Callable[[str], T], text: str) -> T:
    """Parse a cell, and name its field if that fails."""
    try:
        return parse(text)
    except ValueError as problem:
        raise (Ambiguous if isinstance(problem, Ambiguous) else ValueError)(f"{field}: {problem}") from None
