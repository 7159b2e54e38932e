"""Numbers as people write them: 4,5 or 1 234.50 or €12."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from unicodedata import normalize

from cdgrs.checks import quote
from cdgrs_cli.files.cells import UNKNOWN, Ambiguous

_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₫฿]|[A-Z]{3}|Rs\.?|kr\.?|zł)"
_DECORATION = re.compile(
    rf"^{_CURRENCY}\s*(?=.*\d)|(?<=\d)\s*(?:{_CURRENCY}|°)$|(?<=\d)[\s'’](?=\d{{3}}\b)|^'"
)
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_MARKS = {"point": ".", "comma": ","}


class NumberReader:
    """Reads the cells of one column.

    Only 1,234 and 1.234 have two readings, and only where a value may reach a thousand. The
    option settles them, or else the column's other cells do. Failing both, the point is taken as
    decimal except between semicolons, which go with decimal commas.
    """

    def __init__(
        self,
        column: Callable[[], Iterable[str]],
        decimal: str | None,
        levels: Mapping[str, float],
        *,
        large: bool,
        semicolons: bool,
    ) -> None:
        self._column = column
        self._decimal = decimal
        self._levels = levels
        self._large = large
        self._semicolons = semicolons

    def __call__(self, text: str) -> float | None:
        """Return the number, or None for an unknown one."""
        word = text.strip().casefold()
        if word in self._levels or word in UNKNOWN:
            return self._levels.get(word)
        readings = _readings(text, self._large)
        if not readings:
            hint = "" if re.search(r"\d", text) else "; give words a value with --levels low=1,high=3"
            raise ValueError(f"{quote(text)} is not a number{hint}")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        mark = self._mark or ("." if "." in text and not self._semicolons else None)
        if mark is None:
            either = f"{readings['.']:g} or {readings[',']:g}"
            raise Ambiguous(
                f"{quote(text)} may be {either}; say which with --decimal point or --decimal comma"
            )
        return readings[mark]

    @cached_property
    def _mark(self) -> str | None:
        if self._decimal:
            return _MARKS[self._decimal]
        told = {
            mark for cell in set(self._column()) if len(found := _readings(cell, True)) == 1 for mark in found
        }
        return told.pop() if len(told) == 1 else None


def _readings(text: str, large: bool) -> dict[str, float]:
    """Return the value under each decimal mark with which the text is a number."""
    bare = _DECORATION.sub("", normalize("NFKC", text).strip()).replace("\N{MINUS SIGN}", "-")
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if (other not in bare and _PLAIN.fullmatch(bare)) or (large and _GROUPED[mark].fullmatch(bare))
    }
