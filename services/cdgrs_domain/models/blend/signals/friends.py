"""What the people whom a member has declared trust in like, and those who have declared trust in them."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import TRUSTED_USERS
from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.embedding import RANK
from cdgrs_domain.models.embedding import SETTINGS as EMBEDDING_SETTINGS
from cdgrs_domain.models.selection import best
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import ItemColumns, Linear
from cdgrs_domain.models.votes import vote

FRIENDS_VOTE = Signal("friends_vote", Prior(1.0, 0.7, 0.3), TRUSTED_USERS, least=0.1)
"""Their vote for the item, against what chance would give it. A mutual friend votes twice."""
FRIENDS_TASTE = Signal("friends_taste", Prior(1.5, 1.3, 1.0), TRUSTED_USERS, least=0.0)
"""How far it lies in the direction of their vote, in the embedding. That reaches items that none rated."""


class FriendSettings(NamedTuple):
    vote_shrink: float = 5.0
    """Added to the sum of the votes, so that one like is no certainty."""
    taste_shrink: float = 10.0
    """Votes that add up to v give v / (v + this) of a direction."""
    described_items: int = 4096
    """Only so many of the most liked items have a direction."""


SETTINGS = FriendSettings()
_NO_LENGTH = np.float32(1e-9)


class Friends(SignalReader):
    signals = (FRIENDS_VOTE, FRIENDS_TASTE)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._state, self._matrix = state, state.ratings.matrix

    def read(self, member: Evidence) -> Iterator[Reading]:
        if not (declared := member.context.declared).size():
            return
        voters = self._state.ratings.users.rows(np.concatenate([peers.keys for peers in declared]))
        weights = np.concatenate([peers.weights for peers in declared])
        items, votes = SparseVector.of(vote(member.matrix, voters, weights))
        if not len(items):
            return
        total = votes.sum()
        # log(1 + vote / √(the vote expected from the item's share of all likes))
        expected = (total + np.float32(SETTINGS.vote_shrink)) * self._shares.take(items)
        yield Reading(FRIENDS_VOTE, SparseVector(items, np.log1p(votes / np.sqrt(expected))))
        if table := self._directions:
            # direction = Σ vote · factors / √(raters + c), in which a vote for a niche item says more
            damped = votes / np.sqrt(
                member.matrix.by_item.length.take(items) + EMBEDDING_SETTINGS.count_damping, dtype=np.float32
            )
            direction = self._factors(items).T @ damped
            certainty = total / (total + np.float32(SETTINGS.taste_shrink))
            direction *= certainty / (np.linalg.norm(direction) + _NO_LENGTH)
            yield Reading(FRIENDS_TASTE, Linear(direction, table))

    @cached_property
    def _shares(self) -> np.ndarray:
        likes = self._matrix.items.likes.astype(np.float32) + 1
        return likes / (likes.sum() - len(self._state.vacant))

    @cached_property
    def _directions(self) -> ItemColumns | None:
        """The items' factors, scaled to a root mean square length of 1 over all likes."""
        if not self._state.embedding:
            return None
        fit_rows = (
            self._state.embedding.factor_rows
        )  # Unlike a replica's rows, they settle ties alike in all.
        items = best(fit_rows >= 0, [self._shares, -fit_rows], SETTINGS.described_items)
        if not len(items):
            return None
        factors, shares = self._factors(items), self._shares[items]
        length = np.sqrt(shares @ (factors**2).sum(axis=1) / shares.sum()) + _NO_LENGTH
        return ItemColumns.of(np.ascontiguousarray(factors.T / length), items, len(self._shares))

    def _factors(self, items: np.ndarray) -> np.ndarray:
        assert self._state.embedding
        factors, rows = self._state.embedding
        return factors[rows[items], :RANK] * (rows[items] >= 0)[:, None]
