"""A saved answer, and what the group chose from it."""

import re
import time
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, Self

import msgpack

from cdgrs.outcome_cells import Cell

_ID = re.compile(r"[0-9a-f]{28}")
_TIME_DIGITS = 14

DomainItem = tuple[str, str]
"""A domain, and the id of one of its items."""


class AnswerDetails(NamedTuple):
    """What was asked. An answer without a model was saved before outcomes were counted."""

    label: str = ""
    model: int = 0
    strategy: int = 0
    first_id: str = ""  # for a later page, the id of the first
    earlier_items: int = 0
    plans: Sequence[Sequence[DomainItem]] = ()


class Choice(NamedTuple):
    page_id: str
    place: int  # among the page's items or plans, from 0
    rank: int
    micros: int
    items: Sequence[DomainItem]


class ChoiceState(NamedTuple):
    """An answer's choice, as choose.lua keeps it. `tried` has every item that was ever part of it."""

    version: int = 0
    choice: Choice | None = None
    tried: Sequence[DomainItem] = ()

    @classmethod
    def decode(cls, stored: bytes) -> Self:
        version, _, choice, tried = msgpack.unpackb(stored, use_list=False)
        return cls(version, Choice(*choice) if choice else None, tried)


class SavedAnswer(NamedTuple):
    """One page. In a saved group, `favourites` has the places on it of each member's own best items."""

    answer_id: str
    domain: str
    member_ids: Sequence[str]
    group_id: str
    item_ids: Sequence[str]
    asked: float = 0.0  # A member who was erased after this time is not saved.
    details: AnswerDetails = AnswerDetails()
    favourites: Mapping[str, Sequence[int]] = MappingProxyType({})
    chosen: ChoiceState = ChoiceState()  # All pages share it.

    @property
    def micros(self) -> int:
        """When it was given, since 1970."""
        return micros_of(self.answer_id)

    @property
    def first_id(self) -> str:
        return self.details.first_id or self.answer_id

    @property
    def cell(self) -> Cell | None:
        """The kind of answer that it is, with the label that it was asked under."""
        label, model, strategy, *_ = self.details
        day = time.strftime("%Y-%m-%d", time.gmtime(micros_of(self.first_id) // 10**6))
        return Cell(day, label, model, strategy) if model else None


def is_answer_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def id_prefix(seconds: float) -> str:
    """Return how the id of an answer that is given at some time begins."""
    return f"{int(seconds * 1e6):0{_TIME_DIGITS}x}"


def micros_of(answer_id: str) -> int:
    return int(answer_id[:_TIME_DIGITS], 16)
