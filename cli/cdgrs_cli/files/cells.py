"""How text, lists and yes-or-no are spelt in a cell, when reading and when writing."""

import json
import re
from collections.abc import Sequence

from cdgrs.checks import quote

UNKNOWN = frozenset(
    ["", "?", "-", "--", "–", "—", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "\\n"]
)
"""What stands for no value where no text is expected, in lower case."""

_FORMULA = re.compile(r"'*(?:[=@\t\r]|[+-](?![0-9.]*\Z))")
_TRUTHS = {
    "true": True,
    "yes": True,
    "y": True,
    "1": True,
    "false": False,
    "no": False,
    "n": False,
    "0": False,
}


class Ambiguous(ValueError):
    """A value that can be read in two ways. Its message names the option that settles it."""


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def split_list(text: str, separators: str = "|") -> list[str]:
    """Read a JSON array, or entries between the first of the separators that occurs."""
    if re.fullmatch(r'\[\s*(".*"\s*)?\]', text, re.DOTALL):
        try:
            return [str(entry) for entry in json.loads(text) if entry]
        except (ValueError, RecursionError):
            raise ValueError(f"{quote(text)} is not a JSON array") from None
    separator = next((mark for mark in separators if mark in text), "|")
    return [entry for part in text.split(separator) if (entry := part.strip())]


def split_tags(text: str) -> list[str]:
    """Read tags, which unlike ids may also stand between semicolons or commas."""
    return split_list(text, "|;,")


def join_list(entries: Sequence[str]) -> str:
    """Join entries by vertical bars, or as a JSON array if they would not read back otherwise."""
    joined = "|".join(entries)
    plain = not joined.startswith("[") and split_tags(joined) == list(entries)
    return joined if plain else json.dumps(list(entries), ensure_ascii=False)


def parse_flag(text: str) -> bool | None:
    """Read yes or no."""
    word = text.strip().lower()
    if word not in _TRUTHS and word not in UNKNOWN:
        raise ValueError(f"{quote(text)} is neither true nor false")
    return _TRUTHS.get(word)
