"""Eq. 2: one neighbourhood from those of several domains.

Sim(x, y) = Σ_s weight(t, s) · sim_s(x, y) / Σ_s weight(t, s), over the domains s in which x has ratings.
A pair that is not among a domain's best neighbours counts 0 there.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from cdgrs.user_context import NO_FLOATS, NO_KEYS, Neighborhoods, PeerLists
from cdgrs_aggregator.trust.correlation import Correlations

_NO_WEIGHT = 1e-12  # Stands in for the denominator of a user who has no rating anywhere.


def remote_part(
    correlations: Correlations, target: str, sources: Mapping[str, Neighborhoods], n_users: int
) -> tuple[PeerLists, np.ndarray]:
    """Return the sources' terms of the numerator and of the denominator. The target adds its own, live."""
    weights = _weights(correlations, target, sources, n_users)
    return _weighted_sum(sources, weights), weights.sum(axis=1)


def overall_similarity(
    correlations: Correlations, targets: Sequence[str], domains: Mapping[str, Neighborhoods], n_users: int
) -> PeerLists:
    """Return Eq. 2 averaged over target domains."""
    shares = np.zeros((n_users, len(domains)))
    for target in targets:
        weights = _weights(correlations, target, domains, n_users)
        # share(x, s) = mean over targets t of weight(t, s) / Σ_s weight(t, s)
        shares += weights / np.maximum(weights.sum(axis=1, keepdims=True), _NO_WEIGHT) / len(targets)
    return _weighted_sum(domains, shares)


def _weights(
    correlations: Correlations, target: str, domains: Mapping[str, Neighborhoods], n_users: int
) -> np.ndarray:
    weights = np.zeros((n_users, len(domains)))
    for column, (name, rows) in enumerate(domains.items()):
        weights[:, column] = correlations.weight(target, name) * (rows.rating_counts > 0)
    return weights


def _weighted_sum(domains: Mapping[str, Neighborhoods], weights: np.ndarray) -> PeerLists:
    owners, keys, terms = [np.zeros(0, np.int64)], [NO_KEYS], [NO_FLOATS]
    for column, rows in enumerate(domains.values()):
        owners.append(rows.pearson.owners())
        keys.append(rows.pearson.keys)
        terms.append(rows.pearson.weights * weights[owners[-1], column])
    return PeerLists.summed(len(weights), np.concatenate(owners), np.concatenate(keys), np.concatenate(terms))
