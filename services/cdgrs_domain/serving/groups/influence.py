"""How much say each member has."""

from collections.abc import Mapping, Sequence

import numpy as np


def influence(
    keys: Sequence[int], reputation_ranks: Sequence[float], trusts: Sequence[Mapping[int, float]]
) -> np.ndarray:
    """Return weights with a mean of 1, from reputation (as a percentile) and the other members' trust.

    Reputation mostly tracks activity, so nobody gets less than half or more than one and a half.
    """
    trusted, others = dict.fromkeys(keys, 0.0), max(len(keys) - 1, 1)
    for trust in trusts:
        for key in trusted.keys() & trust.keys():
            trusted[key] += trust[key] / others
    sway = [
        1 - (1 - reputation_rank) * (1 - trusted[key])
        for key, reputation_rank in zip(keys, reputation_ranks, strict=True)
    ]
    mean = sum(sway) / len(sway)
    return np.array([1 + (own - mean) / 2 for own in sway])
