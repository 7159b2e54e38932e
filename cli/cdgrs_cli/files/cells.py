"""How text, lists and yes-or-no are spelt in a cell, when reading and when writing."""

import ast
import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from cdgrs.checks import quote
from cdgrs_cli.files.sheets import as_text

UNKNOWN = frozenset(
    ["", "?", "-", "--", "–", "—", "na", "n/a", "nan", "nat", "null", "none", "unknown", "\\n"]
)
"""What stands for no value where no text is expected, in lower case."""

LONGEST_VALUE = 100
"""No number or time has more characters, and the parsers of both are slow on long text."""

FAILED_FORMULA = re.compile(
    r"#(N/A|NV|GETTING_DATA|¡?(REF|DIV/0|VALUE|VALEUR|VALOR|WERT|BEZUG|NAME|NOM|NUM|ZAHL|NULL|SPILL|CALC|FIELD"
    r"|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR)[!?])\Z|Err:5\d\d\Z"
)

_FORMULA = re.compile(rf"'*(?:[=@\t\r]|[+-](?![0-9.]*\Z)|{FAILED_FORMULA.pattern})")
_TRUTHS = dict.fromkeys(["true", "t", "yes", "y", "1", "1.0"], True)
_TRUTHS |= dict.fromkeys(["false", "f", "no", "n", "0", "0.0"], False)
_STATUSES = {
    True: re.compile(
        r"((permanently|temporarily) )?closed( (permanently|temporarily|down))?|out of business"
        r"|hidden|inactive|disabled|archived|deleted|removed"
    ),
    False: re.compile("open|operational|active|visible"),
}
_OPENING = re.compile(r"[\[{]|c?\((?=['\"]|.*,)")
_BARE_LIST = re.compile(r"[\[{](?!')([^\[\]{}:\r\n]*)[\]}]")
_QUOTED = re.compile(r"""((['"])(?:\\.|(?!\2).)*+\2?)(\s+(?=['"]))?""")
_STRUCTURE = re.compile(r"[\[{(]\s*u?['\"\[{]")


class Ambiguous(ValueError):
    """A value that can be read in two ways. Its message names the option that settles it."""


def sole(readings: Iterable[str]) -> str | None:
    """Return the reading on which the telling cells of a column agree, if they do."""
    told = set(readings)
    return told.pop() if len(told) == 1 else None


def guard(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula or for its failure."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(cell: str) -> str:
    """Undo `guard`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def parse_structure(text: str) -> Any:
    """Return a list or an object as JSON, Python, NumPy, R or SQL prints it, or None for other text."""
    if not _OPENING.match(text):
        return None
    text = text.removeprefix("c")
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        # NumPy prints no commas, and Python would join the neighbours.
        return ast.literal_eval(_QUOTED.sub(lambda found: found[1] + "," * bool(found[3]), text))
    if bare := _BARE_LIST.fullmatch(text):
        return next(csv.reader([bare[1]], skipinitialspace=True))
    if _STRUCTURE.match(text):
        raise ValueError(f"{quote(text)} starts as a list or an object, but is not a whole one")
    return None


def split_list(text: str, separators: str = "|", *, objects: bool = False) -> list[str]:
    """Read a list in brackets, or entries between the first of the separators that occurs."""
    if (structure := parse_structure(text)) is not None:
        return list(filter(None, _entries(structure, objects)))
    separator = next((mark for mark in separators if mark in text), "|")
    return [entry for part in text.split(separator) if (entry := part.strip())]


def split_tags(text: str) -> list[str]:
    """Read tags, which unlike ids may also stand between semicolons or commas, or in objects."""
    return split_list(text, "|;,", objects=True)


def _entries(value: Any, objects: bool) -> Iterator[str]:
    """Flatten a structure. An object gives its name, or else its texts and the keys that it affirms."""
    waiting = [value]
    while waiting:
        match waiting.pop():
            case list() | tuple() as entries:
                waiting += reversed(entries)
            case set() as entries:
                waiting += sorted(entries, key=str, reverse=True)
            case dict() if not objects:
                raise ValueError("must list ids, not objects")
            case {"name": str(name)} | {"title": str(name)}:
                yield name
            case dict() as entries:
                for key, inner in reversed(entries.items()):
                    flag = bool(inner) if isinstance(inner, int | float) else _TRUTHS.get(str(inner).lower())
                    waiting.append(inner if flag is None else key if flag else None)
            case entry:
                yield as_text(entry)


def join_list(entries: Sequence[str]) -> str:
    """Join entries by vertical bars, or as a JSON array if they would not read back otherwise."""
    joined = "|".join(entries)
    plain = not _OPENING.match(joined) and split_tags(joined) == list(entries)
    return joined if plain else json.dumps(list(entries), ensure_ascii=False)


def parse_flag(text: str) -> bool | None:
    """Read yes or no."""
    word = text.strip().lower()
    if word not in _TRUTHS and word not in UNKNOWN:
        raise ValueError(f"{quote(text)} is neither true nor false")
    return _TRUTHS.get(word)


def parse_status(text: str) -> bool | None:
    """Say whether a status hides a place. Most words, such as `verified`, say nothing of that."""
    words = " ".join(re.findall(r"[^\W_]+", text.lower()))
    return next((hides for hides, pattern in _STATUSES.items() if pattern.fullmatch(words)), None)
