"""Ratings as a survey gives them: a row for each user, and a column for each item."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cdgrs.errors import invalid
from cdgrs_cli.files.cells import UNKNOWN
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table

_LAYOUT = Layout(("user_id",), ("domain", "timestamp"))
_IN_BRACKETS = re.compile(r"[^\[]*\[(.+)\]")


class Grid(Table):
    """Gives a row for each answer. Where headers are like `Rate these [Dosa Hut]`, only those are items.

    `--column rating=TEXT` keeps to the headers that start with the text.
    """

    def __init__(self, path: Path, options: ReadOptions) -> None:
        pairs = options.columns or []
        starts = tuple(pair.removeprefix("rating=") for pair in pairs if pair.startswith("rating="))
        others = [pair for pair in pairs if not pair.startswith("rating=")]
        super().__init__(path, _LAYOUT, replace(options, grid=False, columns=others))
        titles = [title for title in self.ignored if title.startswith(starts or "")]
        named = [(found[1], title) for title in titles if (found := _IN_BRACKETS.fullmatch(title))]
        named = named or [(title, title) for title in titles]
        if not named or len(dict(named)) < len(named):
            problem = "each item needs just one column; --column rating=TEXT takes those that start with TEXT"
            raise invalid(self.name, problem)
        self._fields = list(self.columns)
        self._items = {f"[{item}]": item for item, _ in named}
        self.columns |= {f"[{item}]": self.header.index(title) for item, title in named}

    def blocks(self, after: int = 0) -> Iterator[tuple[Sequence[int], dict[str, Sequence[str]]]]:
        unanswered = UNKNOWN | {cell.lower() for cell in self.options.missing or ()}
        for lines, cells in super().blocks(after):
            answers = [
                (line, *(cells[field][row] for field in self._fields), item, cells[column][row])
                for row, line in enumerate(lines)
                for column, item in self._items.items()
                if cells[column][row].lower() not in unanswered
            ]
            if answers:
                numbers, *columns = zip(*answers, strict=True)
                yield numbers, dict(zip([*self._fields, "item_id", "rating"], columns, strict=True))
