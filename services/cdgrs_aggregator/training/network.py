"""The trust network of a refresh, gathered from the domains a chunk of users at a time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import Neighborhoods, PeerLists, find_sorted
from cdgrs_aggregator.clients.trainers import TrainerClient, ask_trainers
from cdgrs_aggregator.trust import reputation
from cdgrs_aggregator.trust.correlation import Correlations
from cdgrs_aggregator.trust.feedback import Credit
from cdgrs_aggregator.trust.merging import overall_similarity
from cdgrs_aggregator.trust.reputation import TrustPairs, Verdicts

CHUNK_USERS = 2048
"""The users whose neighbours are fetched at a time."""
PAIRS_PER_USER = 200
"""The most similar others for whom each user's trust is computed."""
EDGES_PER_USER = 30
"""The strongest of those, which are kept for queries."""

_MIDDLE_RANK = np.array([0.5], np.float32)


class TrustNetwork(NamedTuple):
    """Every user's neighbourhood pairs, in chunks: over all domains, and within each alone."""

    user_keys: np.ndarray
    overall: list[TrustPairs]
    within: dict[str, list[TrustPairs]]

    def verdicts(self, credit: Mapping[int, Credit]) -> Verdicts | None:
        """Return the pairs that have feedback."""
        parts = []
        for row, given in zip(
            find_sorted(self.user_keys, np.fromiter(credit, np.uint64)), credit.values(), strict=True
        ):
            trustees = find_sorted(self.user_keys, given.keys)
            known: dict[int, float] = {}
            if row >= 0:
                pairs, n = self.overall[row // CHUNK_USERS], row % CHUNK_USERS
                part = slice(*pairs.offsets[n : n + 2])
                known = dict(zip(pairs.trustees[part].tolist(), pairs.distances[part].tolist(), strict=True))
            distances = np.array([known.get(trustee, np.inf) for trustee in trustees.tolist()])
            parts.append([array[trustees >= 0] for array in (trustees, distances, given.good, given.bad)])
        return Verdicts(*map(np.concatenate, zip(*parts, strict=True))) if parts else None

    def strongest_edges(self, reputation_ranks: np.ndarray) -> PeerLists:
        """Return each user's strongest trust edges, with the trustees' rows in place of keys."""
        lists = [
            PeerLists(p.offsets, p.trustees, p.trust(reputation_ranks)).strongest(EDGES_PER_USER)
            for p in self.overall
        ]
        lengths = np.concatenate([[0], *(np.diff(each.offsets) for each in lists)])
        trustees = np.concatenate([np.zeros(0, np.int32), *(each.keys for each in lists)])
        return PeerLists(
            np.cumsum(lengths), trustees, np.concatenate([PeerLists().weights, *(e.weights for e in lists)])
        )


async def gather_network(
    trainers: Mapping[str, TrainerClient], correlations: Correlations, user_keys: np.ndarray
) -> TrustNetwork:
    """Return the pairs of all users. x1 is Eq. 2 averaged over the domains that have ratings."""
    network = TrustNetwork(user_keys, [], {name: [] for name in correlations.domains})
    targets = correlations.rated_domains()
    for start in range(0, len(user_keys), CHUNK_USERS):
        keys = user_keys[start : start + CHUNK_USERS]
        rows = await _neighborhoods(trainers, keys)
        for name, local in rows.items():
            counts = local.rating_counts[local.pearson.owners()]
            distances = reputation.distances(local.pearson.weights, local.shared_counts, counts)
            network.within[name].append(_pairs(user_keys, local.pearson, distances))
        similar = overall_similarity(correlations, targets, rows, len(keys)).strongest(PAIRS_PER_USER)
        network.overall.append(_pairs(user_keys, similar, await _distances(trainers, keys, similar, rows)))
    return network


async def trust_from_sources(
    sources: Mapping[str, TrainerClient], correlations: Correlations, target: str, keys: np.ndarray
) -> PeerLists:
    """Return whom users trust by the other domains' ratings alone, for the target to calibrate on.

    `correlations` must be without the target's hidden ratings. Reputation has seen them, so every
    trustee counts as of middle reputation.
    """
    rows = await _neighborhoods(sources, keys)
    similar = overall_similarity(correlations, [target], rows, len(keys)).strongest(PAIRS_PER_USER)
    distances = await _distances(sources, keys, similar, rows)
    return similar._replace(weights=reputation.harmonic_trust(distances, _MIDDLE_RANK)).strongest(
        EDGES_PER_USER
    )


async def _neighborhoods(trainers: Mapping[str, TrainerClient], keys: np.ndarray) -> dict[str, Neighborhoods]:
    return await ask_trainers(trainers, lambda trainer: trainer.neighborhoods(keys))


async def _distances(
    trainers: Mapping[str, TrainerClient],
    keys: np.ndarray,
    similar: PeerLists,
    rows: Mapping[str, Neighborhoods],
) -> np.ndarray:
    """Count Eq. 5 over all of the domains, also those in which the pair are not neighbours."""
    rated = sum((local.rating_counts for local in rows.values()), np.zeros(len(keys), np.int32))
    counts = await ask_trainers(trainers, lambda trainer: trainer.count_shared(keys, similar))
    shared = sum(counts.values(), np.zeros(len(similar.keys), np.int32))
    return reputation.distances(similar.weights, shared, rated[similar.owners()])


def _pairs(user_keys: np.ndarray, peers: PeerLists, distances: np.ndarray) -> TrustPairs:
    return TrustPairs(peers.offsets, user_keys.searchsorted(peers.keys).astype(np.int32), distances)
