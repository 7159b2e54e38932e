"""Points in time as people write them, as microseconds since 1970 UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache

from cdgrs.checks import latest_second, quote
from cdgrs_cli.files.cells import LONGEST_VALUE, UNKNOWN, Ambiguous, sole

_SECONDS_BELOW = 10**11  # Larger numbers count milli-, micro- or nanoseconds.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_SPREADSHEET_DAYS = range(25_569, 73_051)  # 1970 to 2099
_NUMBER = re.compile(r"\d{1,19}([.,]\d*)?([eE]\+?\d\d?)?")
_COMPACT = re.compile(r"(19[7-9]|20\d)\d(0[1-9]|1[0-2])[0-3]\d(\d{6})?")
_NUMERIC_DATE = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d),?(.*)")


class TimeReader:
    """Reads the cells of one column. A time without a zone is in UTC.

    The option says whether 01/02/2024 is in January or February, or else a day past the twelfth
    elsewhere in the column does. A date with dots has its day first.
    """

    def __init__(self, column: Callable[[], Iterable[str]], style: str | None) -> None:
        self._column = column
        self._style = style
        self.latest = latest_second()

    def __call__(self, text: str) -> int:
        """Return the time, or 0 if it is unknown. The very start of 1970 therefore becomes 1."""
        text = text.strip()
        if text.lower() in UNKNOWN:
            return 0
        try:
            micros = self._count(text) if _NUMBER.fullmatch(text) else _micros(self._moment(text))
        except Ambiguous:
            raise
        except (ValueError, OverflowError):
            raise ValueError(
                f"{quote(text)} is not a date, such as 2024-01-31 or 2024-01-31T18:30Z"
            ) from None
        if not 0 <= micros <= self.latest * 10**6:
            raise ValueError(f"{quote(text)} is not between 1970 and a day from now")
        return micros or 1

    def _count(self, text: str) -> int:
        if self._style != "unix" and _COMPACT.fullmatch(text):
            return _micros(datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}"))
        number = int(text) if text.isdigit() else float(text.replace(",", "."))
        if self._style == "excel":
            return round((number - _SPREADSHEET_DAYS.start) * 86_400) * 10**6
        if self._style != "unix" and int(number) in _SPREADSHEET_DAYS:
            raise Ambiguous(f"{text} may count days or seconds; say which with --dates excel or --dates unix")
        for per_second in (1, 10**3, 10**6):
            if number < _SECONDS_BELOW * per_second:
                return round(number * (10**6 // per_second))
        return int(number // 1000)

    def _moment(self, text: str) -> datetime:
        if found := _NUMERIC_DATE.fullmatch(text):
            first, mark, second, last, clock = found.groups()
            order = self._order or ("dmy" if mark == "." else None)
            if order is None and int(first) != int(second) and max(int(first), int(second)) <= 12:
                raise Ambiguous(f"{quote(text)} has two readings; choose with --dates dmy or --dates mdy")
            order = order or ("mdy" if int(second) > 12 else "dmy")
            year, month, day = (int((first, second, last)[order.index(part)]) for part in "ymd")
            year += 0 if year > 99 else 1900 if year >= 70 else 2000
            text = f"{year}-{month:02}-{day:02}{clock}"
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            return _in_words(text)

    @cached_property
    def _order(self) -> str | None:
        if self._style in ("dmy", "mdy", "ymd"):
            return self._style
        dates = filter(None, map(_NUMERIC_DATE.match, self._column()))
        return sole(
            "dmy" if int(date[1]) > 12 else "mdy" for date in dates if max(int(date[1]), int(date[3])) > 12
        )


@lru_cache(4096)
def _in_words(text: str) -> datetime:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None:
            raise ValueError("a zone's abbreviation does not tell its offset")
        return offset or 0

    if len(text) > LONGEST_VALUE:
        raise ValueError("too long for a time")
    # dateutil reads UTC+2 as POSIX does, with the sign turned. A missing year comes out as year 1.
    return parser.parse(re.sub(r"(UTC|GMT)(?=[+-])", "", text), default=datetime(1, 1, 1), tzinfos=zone)


def _micros(moment: datetime) -> int:
    return ((moment if moment.tzinfo else moment.replace(tzinfo=UTC)) - _EPOCH) // _MICROSECOND
