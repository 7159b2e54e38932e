"""The days that the tokens at the head of a rule name."""

import re
from collections.abc import Sequence

from cdgrs.hours.days import CalendarDays, Days, PublicHolidays, SchoolHolidays, Weekdays, all_of, any_of
from cdgrs.hours.moments import WEEKDAYS
from cdgrs.hours.tokens import Token

_CALENDAR = ("years", "dates", "weeks")
KINDS = (*_CALENDAR, "nth", "weekdays", "holiday")

_NUMBERS = {name[:2]: number for number, name in enumerate(WEEKDAYS)}


def read_days(tokens: Sequence[Token]) -> Days:
    """A comma means "or", and a blank "and": `Jun-Aug Sa,Su` is summer weekends, `Dec 24,Su` is both."""
    alternatives: list[list[list[Token]]] = [[[tokens[0]]]]  # Any of these: all of some lists.
    last, listed = tokens[0], False
    for token in tokens[1:]:
        if token.lastgroup == "comma":
            listed = True
            continue
        if token.lastgroup == "years" and not listed:
            raise ValueError("years come first, so this may be a time")
        if _continues(last, token, listed):
            alternatives[-1][-1].append(token)
        elif listed:
            alternatives.append([[token]])
        else:
            alternatives[-1].append([token])
        last, listed = token, False
    return any_of([all_of([_any_listed(entries) for entries in lists]) for lists in alternatives])


def _continues(last: Token, token: Token, listed: bool) -> bool:
    if last.lastgroup in _CALENDAR or token.lastgroup in _CALENDAR:
        return last.lastgroup == token.lastgroup
    return (
        listed or last.lastgroup != "holiday" or token.lastgroup == "holiday"
    )  # `PH Su` is on Sundays only.


def _any_listed(entries: list[Token]) -> Days:
    if entries[0].lastgroup in ("years", "dates"):  # They are read together, as a year may be for them all.
        return CalendarDays(",".join(_in_syntax(token[0]) for token in entries))
    return any_of(list(map(_days, entries)))


def _days(token: Token) -> Days:
    if token.lastgroup == "weekdays":
        first, last = (_NUMBERS[name[:2]] for name in (token["first"], token["last"] or token["first"]))
        return Weekdays(frozenset((first + n) % 7 for n in range((last - first) % 7 + 1)))
    if token.lastgroup == "holiday":
        days_after = int(re.sub(r"[^-\d]", "", token["offset"] or "0"))
        return PublicHolidays(days_after) if token[0].startswith("ph") else SchoolHolidays()
    return CalendarDays(_in_syntax(token[0]))


def _in_syntax(selector: str) -> str:
    """Restore the capitals, and repeat the month in a list such as `Dec 24,31`."""
    selector = re.sub(r"\b(?!easter|week|day)[a-z]+", lambda word: word[0].title(), selector)
    if months := re.findall(r"[A-Z][a-z]{2}", selector):
        return re.sub(r",(?=\d+(?:,|$))", f",{months[-1]} ", selector)
    return selector.replace(", ", ",")
