"""The users whose taste is most like one user's (the paper's 4.1 b), by how much they have in common."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cdgrs.user_context import Neighborhoods
from cdgrs_aggregator.trust.correlation import Correlations
from cdgrs_aggregator.trust.merging import overall_similarity

OVERLAP_PRIOR = 5
"""Eq. 1 over n shared items counts n / (n + this), since any two people may agree on a few."""


class Companion(NamedTuple):
    key: int
    likeness: float
    similarity: float
    shared_items: int


def find_companions(
    correlations: Correlations, targets: Sequence[str], domains: Mapping[str, Neighborhoods]
) -> list[Companion]:
    """Return all of one user's neighbours, the greatest likeness first."""

    def merged(rows: Mapping[str, Neighborhoods]) -> dict[int, float]:
        keys, values = overall_similarity(correlations, targets, rows, 1).row(0)
        return dict(zip(keys.tolist(), values.tolist(), strict=True))

    shared: Counter[int] = Counter()
    for rows in domains.values():
        shared.update(dict(zip(rows.pearson.keys.tolist(), rows.shared_counts.tolist(), strict=True)))
    similarity, likeness = merged(domains), merged({name: _shrunk(rows) for name, rows in domains.items()})
    found = (Companion(key, value, similarity[key], shared[key]) for key, value in likeness.items())
    return sorted(found, key=lambda companion: (-companion.likeness, companion.key))


def _shrunk(rows: Neighborhoods) -> Neighborhoods:
    weights = rows.pearson.weights * rows.shared_counts / (rows.shared_counts + OVERLAP_PRIOR)
    return rows._replace(pearson=rows.pearson._replace(weights=weights))
