"""What a reason may claim, and the data that it is checked against."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import UserContext
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.geography import Position
from cdgrs_domain.data.outings import JointHistory
from cdgrs_domain.models.areas import areas_of
from cdgrs_domain.models.base import Cause, Pairs
from cdgrs_domain.models.votes import own_values
from cdgrs_domain.serving.domain import Domain, Member
from cdgrs_domain.serving.reasons.wording import quoted
from cdgrs_domain.serving.scored_members import ScoredMember

LEAST_PEOPLE = 3
"""Fewer people outside the group are never cited, so that no one's rating can be read from a reason."""

_NO_DETAILS = Details()


class Claim(NamedTuple):
    """A true statement about an item, with the words or the other item that it quotes."""

    text: str
    words: Sequence[str] = ()
    item_id: str = ""
    cause: Cause | None = None  # if it is not the one that was checked


class Speaker:
    """A member who has a say. Their history is the stored one, in order of item id."""

    def __init__(self, member: Member, scored: ScoredMember, items: np.ndarray, values: np.ndarray) -> None:
        self.member, self.scored = member, scored
        self.items, self.values = items, values
        self.word_balances: dict[tuple[str, str], np.ndarray] = {}  # by verb, when first needed

    @cached_property
    def context(self) -> UserContext:
        return self.member.context()

    @cached_property
    def remote_areas(self) -> list[list[float]]:
        return areas_of(self.context.sources).tolist()


class Facts:
    """The domain as it is now, around one group and some items. It holds until the next write."""

    def __init__(
        self, domain: Domain, members: Sequence[Member], items: np.ndarray, origins: Sequence[Position] = ()
    ) -> None:
        self.domain, self.members, self.origins = domain, members, origins
        self.view, self.matrix, self.catalogue = domain.view(), domain.ratings.matrix, domain.catalogue
        self.member_keys = {member.key for member in members}
        self.member_rows = domain.ratings.users.rows(np.array([member.key for member in members], np.uint64))
        self._items = items

    def speaker(self, position: int, scored: ScoredMember) -> Speaker:
        return Speaker(self.members[position], scored, *self.matrix.by_user.line(self.member_rows[position]))

    def details(self, item: int) -> Details:
        return self.catalogue.details.get(item, _NO_DETAILS)

    def members_values(self, item: int) -> list[float]:
        """Return the ratings and visits that members have for an item, as the matrix has them."""
        return self._members_values.get(item, [])

    def described(self, item: int, clause: str) -> tuple[str, str]:
        """Return a phrase for another item, and its id. One that is hidden or deleted is not named."""
        is_shown = not (self.catalogue.hidden[item] or self.catalogue.deleted[item])
        name = self.details(item).name if is_shown else ""
        phrase = f"{quoted([name])}, which {clause}" if name else f"a place that {clause}"
        return phrase, self.catalogue.ids.ids[item] if is_shown else ""

    @cached_property
    def joint_history(self) -> JointHistory | None:
        return self.domain.outings.joint_history([member.key for member in self.members])

    @cached_property
    def scratch(self) -> np.ndarray:
        """A zero for every item, which a kernel may use if it leaves them zeroed."""
        return np.zeros(self.matrix.n_items, np.int32)

    @cached_property
    def _members_values(self) -> dict[int, list[float]]:
        size, n_members = len(self._items), len(self.members)
        pairs = Pairs(np.arange(n_members + 1) * size, np.tile(self._items.astype(np.int64), n_members))
        values, found = own_values(self.matrix, self.member_rows, *pairs), dict[int, list[float]]()
        known = ~np.isnan(values)
        for item, value in zip(pairs.items[known].tolist(), values[known].tolist(), strict=True):
            found.setdefault(item, []).append(value)
        return found
