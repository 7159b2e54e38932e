"""The words of opening hours, in the syntax's spelling or as people type them in English."""

import re
import unicodedata
from collections.abc import Iterator

from cdgrs.hours import spans

_MONTHS = "january february march april may june july august september october november december"

# Each of these is rewritten in the syntax's spelling, in this order.
_SPELLINGS = [
    (re.compile(typed), meant)
    for typed, meant in {
        r'"[^"]*"|“[^”]*”': ' "" ',  # What a comment says changes nothing.
        r"[\u2010-\u2015\u2212~\u301c]|(?<![a-z])(?:to|till?|until|through|thru)(?![a-z])": "-",
        r"(?<=[a-z:])(?<![ap]m)(?<!off)(?<!closed) *[\r\n]+(?= *\d)": " ",  # Times stand under their days.
        r"[\r\n]+|(?<!\|)\|(?!\|)": ";",
        r"\s+": " ",
        r'(^|;) ?"" ?:[^;]*': r'\1""',  # Nobody knows which days `"summer": 10:00-18:00` is for.
        r"24 ?[/x] ?7(?!\d)|(?<![\d:.-])(?<!- )24 ?(?:hours|hrs|h)\b(?! ?-)|\ball day\b": "24/7",
        r"\b(?:daily|every ?day)\b": "mon-sun",
        r"\bweekdays\b": "mon-fri",
        r"\bweekends?\b": "sat-sun",
        r"\b(?:public |bank )holidays?\b": "ph",
        r"\b(?:sept|" + _MONTHS.replace(" ", "|") + r")\b": lambda month: month[0][:3],
        r"&|\band\b": ",",
    }.items()
]

_WEEKDAY = (
    r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?|mo|tu|we|th|fr|sa|su)(?![a-z])\.?"
)
_MONTH = "(?:" + "|".join(month[:3] for month in _MONTHS.split()) + r")(?![a-z])"
_YEAR = r"(?:19|[2-9]\d)\d\d(?!\d)"
_EVENING = r"(?:19|2\d)(?:00|15|30|45)-2[1-4](?:00|15|30|45)"  # 1900-2300 is no range of years.
_NTH = r"\[[-\d, ]+\]"
_OFFSET = r"(?: ?[+-] ?\d{1,3} days?)"
_DAY = r"\d\d?(?!\d|[:.h]\d\d(?!:\d)| ?[ap]\.?m\b)"
_DATE = rf"(?:{_YEAR} ?)?(?:{_MONTH}(?: ?{_DAY}| {_WEEKDAY}{_NTH})?|easter)(?: ?[+-]{_WEEKDAY})?{_OFFSET}?"
_WEEKS = r"\d\d?(?:-\d\d?(?:/\d+)?)?(?!\d|:\d\d(?!:))"

_TOKEN = re.compile(
    "|".join(
        f"(?P<{kind}>{pattern})"
        for kind, pattern in {
            "always": "24/7",
            "dates": rf"{_DATE}(?:\+| ?- ?(?:{_DATE}|{_DAY}))?(?:,{_DAY}(?! ?-))*",
            "years": rf"(?!{_EVENING}){_YEAR}(?:\+|-{_YEAR}(?:/\d+)?)?(?! ?-)",
            "weeks": rf"week ?{_WEEKS}(?:, ?{_WEEKS})*",
            "nth": rf"{_WEEKDAY}{_NTH}{_OFFSET}?",
            "weekdays": rf"(?P<first>{_WEEKDAY})(?: ?- ?(?P<last>{_WEEKDAY}))?",
            "holiday": rf"[ps]h(?![a-z])(?P<offset>{_OFFSET})?",
            "times": spans.PATTERN,
            "state": r'(?:closed|off|unknown)(?![a-z])(?: "")?|(?:open )?""|open(?= ?(?:[,;|]|$))',
            "meal": r"breakfast|brunch|lunch|dinner",
            "comma": r"[,/]",
            "joint": r";|\|\|",
            "blank": r"[ .()]|:(?! ?(?:[,;]|$))|-(?= )|\b(?:open|from|on)\b",
            "stray": r".",
        }.items()
    )
)

Token = re.Match[str]
"""Its `lastgroup` is its kind."""


def read_tokens(text: str) -> Iterator[Token]:
    """Raises ValueError at the first thing that has no place in a schedule."""
    text = unicodedata.normalize("NFKC", text).lower()
    for typed, meant in _SPELLINGS:
        text = typed.sub(meant, text)  # type: ignore[call-overload]
    for token in _TOKEN.finditer(" ".join(text.split())):
        if token.lastgroup == "stray":
            raise ValueError(f"{token[0]} is out of place")
        if token.lastgroup != "blank":
            yield token
