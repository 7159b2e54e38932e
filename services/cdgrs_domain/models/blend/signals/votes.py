"""What a member's neighbours like, beyond what everyone does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import find_sorted
from cdgrs_domain.models.base import OTHER_DOMAIN, SIMILAR_USERS, TRUSTED_USERS
from cdgrs_domain.models.blend.signals.base import Evidence, Family, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.selection import largest_positive
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.votes import vote

SHARED_ITEMS = Family("shared_items", 0.1)

VOTE = Signal("vote", Prior(0.3, 0.3, 0.7), SIMILAR_USERS, least=0.01, family=SHARED_ITEMS)
"""The vote of the users who share most items with the member."""
TRUSTED_VOTE = Signal("trusted_vote", Prior(0.3, 0.1, 0.1), TRUSTED_USERS, least=0.01)
"""That of the users whom they trust most (Eq. 7)."""
REMOTE_VOTE = Signal("remote_vote", Prior(1.0, 0.3, 0.3), OTHER_DOMAIN)
"""That of their neighbours in other domains (Eq. 2). It stands in for remote taste until a first refresh."""


class VoteSettings(NamedTuple):
    least_share: float = 5e-5
    """Added to each item's share of everyone's vote, so that an obscure one cannot be lifted without end."""
    least_votes: float = 1.0
    """The same as an amount of everyone's vote, which tells where ratings are few."""
    imagined_votes: float = 40.0
    """So many votes of a mean voter, cast as everyone's are, stand beside a member's neighbours' own."""
    trusted_voters: int = 10
    """How many of a member's strongest trust edges vote."""


SETTINGS = VoteSettings()


class Votes(SignalReader):
    signals = (VOTE, TRUSTED_VOTE, REMOTE_VOTE)

    def __init__(self, state: DomainState, fitted: None) -> None:
        matrix = state.ratings.matrix
        shares = vote(matrix, np.arange(matrix.n_users), np.ones(matrix.n_users, np.float32))
        self._expected = (shares + SETTINGS.least_votes) / max(shares.sum(), np.float32(1)) + np.float32(
            SETTINGS.least_share
        )
        self._users = state.ratings.users

    def read(self, member: Evidence) -> Iterator[Reading]:
        context, rows_of = member.context, self._users.rows
        if len(member.items):
            yield from self._lift(VOTE, member, member.covisitors.rows, _credited(member))
        if len(context.trusted.keys):
            keys, trust = context.trusted.keys, context.trusted.weights.copy()
            voters = largest_positive(trust, SETTINGS.trusted_voters)
            yield from self._lift(TRUSTED_VOTE, member, rows_of(keys[voters]), trust[voters])
        if len((peers := context.merged).keys):
            sources = ", ".join(context.sources.names)
            yield from self._lift(REMOTE_VOTE, member, rows_of(peers.keys), peers.weights.copy(), sources)

    def _lift(
        self, signal: Signal, member: Evidence, voters: np.ndarray, weights: np.ndarray, source: str = ""
    ) -> Iterator[Reading]:
        items, votes = SparseVector.of(vote(member.matrix, voters, weights))
        if len(items):
            # log(1 + the item's share of this vote / its share of everyone's)
            total = votes.sum() + SETTINGS.imagined_votes * weights.sum() / len(weights)
            lifts = np.log(1 + votes / (total * self._expected.take(items)))
            yield Reading(signal, SparseVector(items, lifts), source)


def _credited(member: Evidence) -> np.ndarray:
    """Return the co-visitors' similarities, each times the factor that the member's feedback gave it."""
    credited, near = member.context.credited, member.covisitors
    if not len(credited.keys):
        return near.similarities
    places = find_sorted(credited.keys, member.matrix.user_keys[near.rows])
    return near.similarities * np.append(credited.weights, np.float32(1))[places]
