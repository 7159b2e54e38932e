"""How much say each member has."""

from collections.abc import Mapping, Sequence

import numpy as np


def influence(
    keys: Sequence[int], standings: Sequence[float], trusts: Sequence[Mapping[int, float]]
) -> np.ndarray:
    """Return weights with a mean of 1, from reputation (as a percentile) and the other members' trust.

    Reputation mostly tracks activity, so nobody gets less than half or more than one and a half.
    """
    others = max(len(keys) - 1, 1)
    trusted = [sum(trust.get(key, 0) for trust in trusts) / others for key in keys]
    sway = np.array(
        [1 - (1 - standing) * (1 - trust) for standing, trust in zip(standings, trusted, strict=True)]
    )
    return 1 + (sway - sway.sum() / len(sway)) / 2
