"""The ranking of influential users (the paper's 4.1 e): by reputation, then by key."""

from typing import NamedTuple

import numpy as np

from cdgrs.user_context import find_sorted
from cdgrs_aggregator.trust.generation import Generation


class RankedUsers(NamedTuple):
    """Parallel arrays, most influential first."""

    keys: np.ndarray
    reputations: np.ndarray
    ranks: np.ndarray


def rank_users(
    generation: Generation, domain: str, erased: np.ndarray, among: np.ndarray | None
) -> RankedUsers:
    """Rank by one domain's ratings, or by all. `among` picks users, who keep their overall rank."""
    unknown = np.full(len(generation.user_keys), np.nan)
    values = generation.domain_reputations.get(domain, unknown) if domain else generation.reputations
    rows = np.flatnonzero(~np.isnan(values) & (find_sorted(erased, generation.user_keys) < 0))
    rows = rows[np.argsort(-values[rows], kind="stable")]
    ranking = RankedUsers(generation.user_keys[rows], values[rows], np.arange(1, len(rows) + 1))
    if among is None:
        return ranking
    picked = np.isin(ranking.keys, among)
    return RankedUsers(*(array[picked] for array in ranking))
