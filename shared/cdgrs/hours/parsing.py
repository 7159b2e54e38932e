"""A text as the rules of a schedule.

Tokens are gathered into phrases, each known by a letter: D for days, T for times, S for a state such as
`off` or a comment, and M for a meal. Commas and joints stand for themselves. A rule is a pattern of these.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cdgrs.hours import selectors
from cdgrs.hours.days import EVERY_DAY
from cdgrs.hours.schedule import Joint, Openness, Rule, Schedule
from cdgrs.hours.spans import DAY, Span, may_be_afternoon, read_spans
from cdgrs.hours.tokens import Token, read_tokens

_LETTERS = {"always": "T", "times": "T", "state": "S", "meal": "M", "comma": ","}
_LETTERS |= dict.fromkeys(selectors.KINDS, "D")
_JOINTS = {";": Joint.REPLACES, "|": Joint.FILLS_IN}

_LAST_DAYS = r"D(?!,?[TS])"
_DAYS_FIRST = re.compile(
    rf"""(?P<lead>,*M?)
    (?: S{_LAST_DAYS}                       # closed Sunday
      | D,?T (?:S(?!{_LAST_DAYS}))?         # Mo-Fr 09:00-17:00
      | DS | (?<![TS])D                     # Right after another rule, days lack their times.
      | (?:TS?|S) (?!D)                     # Days right after it could belong to it, or to the next rule.
    )""",
    re.VERBOSE,
)
_DAYS_LAST = re.compile(r"(?P<lead>,*M?)[TS],?D")  # 9am-5pm (Mon-Fri), closed (Sun)
_IS_DAYS_LAST = re.compile(rf"(?:{_DAYS_LAST.pattern})+")


class _Phrase(NamedTuple):
    letter: str
    tokens: list[Token]


def is_hours(text: str) -> bool:
    """Say whether a text can be read as a schedule."""
    return read_schedule(text) is not None


@lru_cache(maxsize=2**12)
def read_schedule(text: str) -> Schedule | None:
    """Return None unless all of the text is understood."""
    try:
        tokens = list(read_tokens(text))
        rules = tuple(_rules(_phrases(tokens)))
    except ValueError:
        return None
    if rules and all(
        rule.state is Openness.CLOSED for rule in rules
    ):  # `PH off` does not say when it is open.
        rules = (Rule(Joint.REPLACES, EVERY_DAY, (), Openness.UNKNOWN), *rules)
    return Schedule(text, rules, any(token.lastgroup == "holiday" for token in tokens)) if rules else None


def _phrases(tokens: list[Token]) -> list[_Phrase]:
    """Gather lists of days and lists of times, with the commas inside them."""
    letters = "".join(_LETTERS.get(token.lastgroup or "", token[0][0]) for token in tokens)
    runs = re.finditer(r"D(?:,*D)*|T(?:,*T)*|.", letters)
    return [_Phrase(run[0][0], tokens[run.start() : run.end()]) for run in runs]


def _rules(phrases: list[_Phrase]) -> Iterator[Rule]:
    letters = "".join(phrase.letter for phrase in phrases)
    if "ST" in letters:
        raise ValueError("as in `9-17 closed 12-13`, the state may be for the times before or after it")
    for part in re.finditer(r"(?P<joint>[;|]?),*(?P<rules>[^;|]*[^;|,])", letters):
        start, end = part.span("rules")
        pattern = _DAYS_LAST if _IS_DAYS_LAST.fullmatch(part["rules"]) else _DAYS_FIRST
        joint = _JOINTS[part["joint"] or ";"]
        while start < end:
            if not (found := pattern.match(letters, start, end)):
                raise ValueError("these phrases make no rule")
            yield _rule(Joint.ADDS if found["lead"] else joint, phrases[found.end("lead") : found.end()])
            start, joint = found.end(), Joint.REPLACES


def _rule(joint: Joint, phrases: list[_Phrase]) -> Rule:
    days, times, state = (dict(phrases).get(letter, []) for letter in "DTS")
    spans = _spans([token for token in times if token.lastgroup != "comma"], has_days=bool(days))
    if not times and not state and any(len(token["first"] or "") > 2 for token in days):
        spans = (Span(0, DAY, sure=False),)  # `Su` is all of Sunday, but "open Sundays" does not say when.
    return Rule(joint, selectors.read_days(days) if days else EVERY_DAY, spans, _state(state))


def _spans(tokens: list[Token], has_days: bool) -> tuple[Span, ...]:
    spans: list[Span] = []
    for token in tokens:
        if token[0].isdigit() and not (has_days and len(tokens) == 1):
            raise ValueError("this number may be no time")
        is_always = token.lastgroup == "always"
        new = [Span(0, DAY)] if is_always else read_spans(*token.group("start", "end", "tail"))
        if spans and new[0].start < spans[-1].start and may_be_afternoon(token["start"] or ""):
            # As in 9:00-1:00,2:00-6:00, the clock may have 12 hours, which puts every span in doubt.
            return (Span(0, max(DAY, *(span.end for span in spans + new)), sure=False),)
        spans += new
    return tuple(spans)


def _state(tokens: list[Token]) -> Openness:
    """A comment with no word before it makes the state unknown."""
    word = tokens[0][0].split()[0] if tokens else "open"
    return {"open": Openness.OPEN, "closed": Openness.CLOSED, "off": Openness.CLOSED}.get(
        word, Openness.UNKNOWN
    )
