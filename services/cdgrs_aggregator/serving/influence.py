"""The ranking of influential users (the paper's 4.1 e): by robust reputation, then by key."""

from typing import NamedTuple

import numpy as np

from cdgrs.user_context import find_sorted
from cdgrs_aggregator.trust.generation import Generation
from cdgrs_aggregator.trust.robust import Reputations


class RankedUsers(NamedTuple):
    """Parallel arrays, most influential first."""

    keys: np.ndarray
    reputations: np.ndarray
    published: np.ndarray
    ranks: np.ndarray


def rank_users(
    generation: Generation, domain: str, erased: np.ndarray, among: np.ndarray | None
) -> RankedUsers:
    """Rank by one domain's ratings, or by all. `among` picks users, who keep their overall rank."""
    table = generation.within.get(domain, Reputations()) if domain else generation.overall
    rows = np.flatnonzero(find_sorted(erased, table.user_keys) < 0)
    rows = rows[np.argsort(-table.robust[rows], kind="stable")]
    ranks = np.arange(1, len(rows) + 1)
    ranking = RankedUsers(table.user_keys[rows], table.robust[rows], table.published[rows], ranks)
    if among is None:
        return ranking
    picked = np.isin(ranking.keys, among)
    return RankedUsers(*(array[picked] for array in ranking))
