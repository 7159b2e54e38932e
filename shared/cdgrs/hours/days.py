"""Which dates a rule is for. Where that cannot be known, the answer is None."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import NamedTuple, Protocol

import opening_hours

from cdgrs.hours.regions import is_public_holiday


class Days(Protocol):
    """Equal ones select the same dates."""

    def include(self, day: date, country: str | None) -> bool | None: ...


class Weekdays(NamedTuple):
    numbers: frozenset[int]

    def include(self, day: date, country: str | None) -> bool:
        return day.weekday() in self.numbers


@dataclass(frozen=True)
class CalendarDays:
    """Years, months, dates, weeks, Easter or the nth weekday of a month, which `opening-hours-py` knows."""

    selector: str

    def __post_init__(self) -> None:
        try:
            _ = self._all_day
        except opening_hours.ParserError:  # type: ignore[attr-defined]
            raise ValueError(f"{self.selector} selects no dates") from None

    @cached_property
    def _all_day(self) -> opening_hours.OpeningHours:
        return opening_hours.OpeningHours(self.selector)

    def include(self, day: date, country: str | None) -> bool:
        return self._all_day.is_open(datetime.combine(day, time(12)))


class PublicHolidays(NamedTuple):
    days_after: int = 0

    def include(self, day: date, country: str | None) -> bool | None:
        return is_public_holiday(day - timedelta(self.days_after), country)


@dataclass(frozen=True)
class SchoolHolidays:
    def include(self, day: date, country: str | None) -> None:
        return None


@dataclass(frozen=True)
class AnyOf:
    parts: tuple[Days, ...]

    def include(self, day: date, country: str | None) -> bool | None:
        return _decided_by(True, (part.include(day, country) for part in self.parts))


@dataclass(frozen=True)
class AllOf:
    parts: tuple[Days, ...]

    def include(self, day: date, country: str | None) -> bool | None:
        return _decided_by(False, (part.include(day, country) for part in self.parts))


EVERY_DAY = Weekdays(frozenset(range(7)))


def any_of(parts: list[Days]) -> Days:
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def all_of(parts: list[Days]) -> Days:
    return parts[0] if len(parts) == 1 else AllOf(tuple(parts))


def _decided_by(decisive: bool, answers: Iterable[bool | None]) -> bool | None:
    given = set(answers)
    return decisive if decisive in given else None if None in given else not decisive
