"""The aggregator's result of one refresh. It holds users' keys, never their ids."""

from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from cdgrs.advice import NO_FLOATS, NO_KEYS, find_sorted
from cdgrs_aggregator.correlation import Correlations, correlate
from cdgrs_aggregator.trust import percentiles


@dataclass(frozen=True)
class Gallery:
    """A domain's portraits of its users, at a point in its journal. The last row is a stranger's."""

    position: bytes
    user_keys: np.ndarray
    portraits: np.ndarray

    def of(self, keys: np.ndarray) -> np.ndarray:
        return self.portraits[find_sorted(self.user_keys, keys)]


@dataclass(frozen=True)
class Generation:
    """Arrays by the user's place in `user_keys`. Its stored form is this class, packed.

    Trust is each user's strongest edges, before feedback. A user who has no rating in a domain has
    NaN for that domain's own reputation.
    """

    number: int = 0
    correlations: Correlations = field(default_factory=partial(correlate, {}))
    galleries: dict[str, Gallery] = field(default_factory=dict)
    user_keys: np.ndarray = field(default_factory=NO_KEYS.copy)
    reputations: np.ndarray = field(default_factory=NO_FLOATS.copy)
    domain_reputations: dict[str, np.ndarray] = field(default_factory=dict)
    trust_offsets: np.ndarray = field(default_factory=partial(np.zeros, 1, np.int64))
    trustees: np.ndarray = field(default_factory=partial(np.zeros, 0, np.int32))
    trust: np.ndarray = field(default_factory=NO_FLOATS.copy)

    @cached_property
    def standings(self) -> np.ndarray:
        """Each user's reputation as a percentile, then 0 for the row -1."""
        return np.append(percentiles(self.reputations), 0).astype(np.float32)

    def edges(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the keys of those whom a user trusts, and how much. The row -1 trusts nobody."""
        part = slice(*self.trust_offsets[row : row + 2].tolist()) if row >= 0 else slice(0)
        return self.user_keys[self.trustees[part]], self.trust[part]
