"""Numbers as people write them: 4,5 or 1 234.50 or €12."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from unicodedata import normalize

from cdgrs.checks import quote
from cdgrs_cli.files.cells import LONGEST_VALUE, UNKNOWN, Ambiguous, sole
from cdgrs_cli.files.sheets import Numeral

_DECORATION = re.compile(r"(?<=\d)(\s*°|[.,][-–])$|(?<=\d)[\s'’](?=\d{3}\b)|^'")
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = {
    ".": re.compile(r"[+-]?[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d*)?"),
    ",": re.compile(r"[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
_MARKS = {"point": ".", "comma": ","}
_MOST_LEVELS = 12


class NumberReader:
    """Reads the cells of one column.

    Only 1,234 and 1.234 have two readings, and only where a value may reach a thousand. The
    option settles them, or else the column's other cells do.
    """

    def __init__(
        self,
        column: Callable[[], Iterable[str]],
        decimal: str | None,
        levels: Mapping[str, float],
        large: bool,
    ) -> None:
        self._column = column
        self._decimal = decimal
        self._levels = levels
        self._large = large

    def __call__(self, text: str) -> float | None:
        """Return the number, or None for an unknown one."""
        word = text.strip().casefold()
        if word in self._levels or word in UNKNOWN:
            return self._levels.get(word)
        if isinstance(text, Numeral):
            return float(text)
        readings = _readings(text, self._large)
        if not readings:
            raise ValueError(f"{quote(text)} is not a number{self._levels_hint}")
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        if self._mark is None:
            either = f"{readings['.']:g} or {readings[',']:g}"
            raise Ambiguous(
                f"{quote(text)} may be {either}; say which with --decimal point or --decimal comma"
            )
        return readings[self._mark]

    @cached_property
    def _mark(self) -> str | None:
        if self._decimal:
            return _MARKS[self._decimal]
        typed_in = (_readings(cell, True) for cell in set(self._column()) if not isinstance(cell, Numeral))
        return sole(mark for readings in typed_in if len(readings) == 1 for mark in readings)

    @cached_property
    def _levels_hint(self) -> str:
        cells = (cell.strip() for cell in set(self._column()) if not _readings(cell, True))
        words = sorted({cell.casefold() for cell in cells} - UNKNOWN)
        if not 0 < len(words) <= _MOST_LEVELS or any("," in w or len(w) > LONGEST_VALUE for w in words):
            return ""
        return f"; give words a value with --levels {shlex.quote(','.join(f'{word}=N' for word in words))}"


def _readings(text: str, large: bool) -> dict[str, float]:
    """Return the value under each decimal mark with which the text is a number."""
    if len(text) > LONGEST_VALUE:
        return {}
    bare = text if _PLAIN.fullmatch(text) else _undecorated(text)
    return {
        mark: float(bare.replace(other, "").replace(mark, "."))
        for mark, other in (".,", ",.")
        if (other not in bare and _PLAIN.fullmatch(bare)) or (large and _GROUPED[mark].fullmatch(bare))
    }


def _undecorated(text: str) -> str:
    """Drop the currency. The library's amount is of no use: it reads 10-20 as 10, and guesses at 1.234."""
    from price_parser import Price

    text = normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip()
    currency = Price.fromstring(text).currency
    if currency and currency not in "KM":  # Those may as well be thousands and millions.
        text = re.sub(rf"^[A-Z]{{0,2}}{re.escape(currency)}\.?|{re.escape(currency)}\.?$", "", text)
    return _DECORATION.sub("", text.strip())
