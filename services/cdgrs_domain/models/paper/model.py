"""Eq. 8 over the merged neighbourhood of Eq. 2 and the trusted users.

Its only constants are those of the search for neighbours, in NeighbourSettings.
"""

import numpy as np

from cdgrs.user_context import PeerLists
from cdgrs_domain.data.matrix import of_rows
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.base import (
    OTHER_DOMAIN,
    SIMILAR_USERS,
    TRUSTED_USERS,
    Basis,
    Model,
    Pairs,
    Scoring,
    Stars,
    UserBatch,
)
from cdgrs_domain.models.scores import Exact
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.votes import Voters, deviations


class Paper(Model):
    """Pred(x, i) = mean(x) + Σ sim(x, y) · (r(y, i) − mean(y)) / Σ sim(x, y), over those who rated i.

    A member without ratings here has the domain's mean. An item that no neighbour rated is predicted at
    the member's mean. A trusted user's weight is that trust, added to their similarity.
    """

    in_stars = True

    def __init__(self, state: DomainState) -> None:
        self._ratings = state.ratings
        self._scale = state.scale
        self._mean = state.ratings.matrix.mean()
        self._zeros = np.zeros(state.ratings.matrix.n_items, np.float32)

    def predict(self, people: UserBatch, pairs: Pairs) -> np.ndarray:
        totals, masses = self._sums(people, pairs)
        return pairs.spread(self._means(people.rows)) + _ratio(totals.sum(axis=0), masses.sum(axis=0))

    def score(self, person: UserBatch) -> Scoring:
        totals, masses = self._sums(person, Pairs.of_one(np.arange(len(self._zeros))))
        mass, mean = masses.sum(axis=0), float(self._means(person.rows)[0])
        parts = _ratio(totals, mass)
        kept, lift = [SparseVector.of(part) for part in parts], parts.sum(axis=0)
        local, remote, trusted = (circle.any() for circle in masses)
        used = {Basis.OWN_RATINGS: local, Basis.OTHER_DOMAINS: remote or (trusted and not local)}
        return Scoring(
            scores=Exact(
                (mean + lift) * np.float32(self._scale.high - self._scale.low) + np.float32(self._scale.low)
            ),
            stars=Stars(self._zeros, mean, SparseVector.of(lift)),
            bases=tuple(basis for basis, is_used in used.items() if is_used) or (Basis.POPULARITY,),
            causes=(
                SIMILAR_USERS,
                OTHER_DOMAIN._replace(domain=", ".join(person.context.sources.names)),
                TRUSTED_USERS,
            ),
            explain=lambda items: np.array([part.at(items) for part in kept]),
            nbytes=sum(part.nbytes for part in kept) + len(mass),
            vouched=mass > 0,
        )

    def _means(self, rows: np.ndarray) -> np.ndarray:
        tally = self._ratings.matrix.users
        return np.where(of_rows(tally.counts, rows) > 0, of_rows(tally.means, rows), self._mean)

    def _sums(self, people: UserBatch, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        """Return Eq. 8's two sums, with a row each for local neighbours, remote ones and trusted users."""
        matrix, context = self._ratings.matrix, people.context
        local = neighbours.pearson(matrix, people.rows)
        total_weights = np.maximum(
            context.total_weights + (of_rows(matrix.users.counts, people.rows) > 0), 1e-12
        )
        circles = [
            _divided(Voters(local.offsets, local.rows, local.similarities), total_weights),
            _divided(self._voters(context.merged, len(people.rows)), total_weights),
            self._voters(context.trusted, len(people.rows)),
        ]
        totals, masses = zip(*(deviations(matrix, voters, *pairs) for voters in circles), strict=True)
        return np.array(totals), np.array(masses)

    def _voters(self, peers: PeerLists, n_users: int) -> Voters:
        offsets = peers.offsets.copy() if len(peers.offsets) else np.zeros(n_users + 1, np.int32)
        return Voters(offsets, self._ratings.users.rows(peers.keys), peers.weights.copy())


def _divided(voters: Voters, by_user: np.ndarray) -> Voters:
    return voters._replace(
        weights=voters.weights / np.repeat(by_user, np.diff(voters.offsets)).astype(np.float32)
    )


def _ratio(totals: np.ndarray, masses: np.ndarray) -> np.ndarray:
    return totals / np.maximum(masses, np.float32(1e-30))
