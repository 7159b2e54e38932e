"""Trust (Eq. 7) and reputation (Eq. 6), over neighbourhood pairs only.

Trust is the harmonic mean of similarity x1, confidence x2 (Eq. 5) and the trustee's reputation x3.
A neighbour always has x1 and x2 above 0, so only Eq. 7's first two branches occur. Iterated as
published, reputation collapses toward 0; so between rounds x3 is the reputation's percentile.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

K1 = 0.01
"""The paper's k1: what stands in for x3 while a trustee has no reputation."""
ROUNDS = 20
"""The most iterations of Eq. 6."""
PRIOR_VERDICTS = 5
"""How many verdicts the computed trust is worth beside feedback."""

_TERMS = 3  # x1, x2 and x3


class TrustPairs(NamedTuple):
    """Neighbourhood pairs of some trusters: the trustee's row, and 1/x1 + 1/x2."""

    offsets: np.ndarray
    trustees: np.ndarray
    distances: np.ndarray

    def trust(self, reputation_ranks: np.ndarray) -> np.ndarray:
        """Return Eq. 7 for each pair, given every user's x3."""
        return harmonic_trust(self.distances, reputation_ranks[self.trustees])


class Verdicts(NamedTuple):
    """Pairs with feedback. The distance is infinite for one that is not a neighbourhood pair."""

    trustees: np.ndarray
    distances: np.ndarray
    good: np.ndarray
    bad: np.ndarray


def distances(similarities: np.ndarray, shared_counts: np.ndarray, rating_counts: np.ndarray) -> np.ndarray:
    """Return 1/x1 + 1/x2, where x2 is the share of the truster's rated items that the trustee rated too."""
    return (1 / similarities + rating_counts / shared_counts).astype(np.float32)


def harmonic_trust(pair_distances: np.ndarray, reputation_ranks: np.ndarray) -> np.ndarray:
    """Return Eq. 7: τ = 3 / (1/x1 + 1/x2 + 1/x3)."""
    return _TERMS / (pair_distances + _inverse(reputation_ranks))


def with_feedback(trust: np.ndarray, good: np.ndarray, bad: np.ndarray) -> np.ndarray:
    """Return (m·τ + good) / (m + good + bad), where m is PRIOR_VERDICTS."""
    return (PRIOR_VERDICTS * trust + good) / (PRIOR_VERDICTS + good + bad)


def reputations(n_users: int, chunks: Sequence[TrustPairs], verdicts: Verdicts | None = None) -> np.ndarray:
    """Return Eq. 6 for every user, iterated from zero until the percentiles settle or ROUNDS have passed."""
    reputation_ranks = reputation = np.zeros(n_users)
    for _ in range(ROUNDS):
        # reputation(y) = Σ_x τ(x, y) / (n - 1), with τ by Eq. 7 from the last round's x3
        inverses, total = _inverse(reputation_ranks).astype(np.float32), np.zeros(n_users)
        for pairs in chunks:
            total += np.bincount(
                pairs.trustees, _TERMS / (pairs.distances + inverses.take(pairs.trustees)), n_users
            )
        if verdicts is not None:  # For these pairs, trust with feedback takes the place of τ.
            trust = harmonic_trust(verdicts.distances, reputation_ranks[verdicts.trustees])
            np.add.at(total, verdicts.trustees, with_feedback(trust, verdicts.good, verdicts.bad) - trust)
        reputation, before = total / max(n_users - 1, 1), reputation_ranks
        reputation_ranks = percentiles(reputation)
        if np.array_equal(reputation_ranks, before):
            break
    return reputation


def percentiles(reputation: np.ndarray) -> np.ndarray:
    """Return for each user the share of the others whose reputation is lower."""
    return np.searchsorted(np.sort(reputation), reputation) / max(len(reputation) - 1, 1)


def _inverse(reputation_ranks: np.ndarray) -> np.ndarray:
    """Return 1/x3."""
    return 1 / np.where(reputation_ranks > 0, reputation_ranks, K1)
