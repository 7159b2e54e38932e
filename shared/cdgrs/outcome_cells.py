"""The kinds of answer that outcomes are counted by, in the gateway and in the aggregator."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple, Self

from cdgrs.checks import quote
from cdgrs.errors import invalid

PLANS = -1
"""Stands for the strategy in a cell of plans."""

OTHER_LABELS = "(other)"
"""The label of the answers whose own came after a day's limit."""


class Cell(NamedTuple):
    """`day` is YYYY-MM-DD in UTC. The model and the strategy are their numbers in the contract."""

    day: str
    label: str
    model: int
    strategy: int

    def __str__(self) -> str:
        """A label has no control character, so a tab is free to separate the parts."""
        return "\t".join(map(str, self))

    @classmethod
    def parse(cls, text: str) -> Self:
        day, label, model, strategy = text.split("\t")
        return cls(day, label, int(model), int(strategy))


def check_day(field: str, text: str) -> None:
    with suppress(ValueError):
        if date.fromisoformat(text).isoformat() == text:
            return
    raise invalid(field, f"{quote(text)} is not a day of the form YYYY-MM-DD")
