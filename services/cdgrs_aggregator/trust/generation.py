"""The aggregator's result of one refresh. It holds users' keys, never their ids."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from cdgrs.storage.packing import STORED_AS
from cdgrs.user_context import NO_FLOATS, NO_KEYS, find_sorted
from cdgrs_aggregator.trust.correlation import Correlations, correlate
from cdgrs_aggregator.trust.reputation import percentiles


@dataclass(frozen=True)
class FeatureTable:
    """A domain's features of its users, at a point in its journal. The last row is a stranger's."""

    position: bytes
    user_keys: np.ndarray
    features: np.ndarray = field(metadata={STORED_AS: "portraits"})

    def of(self, keys: np.ndarray) -> np.ndarray:
        return self.features[find_sorted(self.user_keys, keys)]

    def without(self, keys: np.ndarray) -> "FeatureTable":
        kept = ~np.isin(self.user_keys, keys)
        return FeatureTable(self.position, self.user_keys[kept], self.features[np.append(kept, True)])


@dataclass(frozen=True)
class Generation:
    """Arrays by the user's place in `user_keys`. Its stored form is this class, packed.

    Trust is each user's strongest edges, before feedback. A user who has no rating in a domain has
    NaN for that domain's own reputation.
    """

    number: int = 0
    correlations: Correlations = field(default_factory=partial(correlate, {}))
    feature_tables: dict[str, FeatureTable] = field(default_factory=dict, metadata={STORED_AS: "galleries"})
    user_keys: np.ndarray = field(default_factory=NO_KEYS.copy)
    reputations: np.ndarray = field(default_factory=NO_FLOATS.copy)
    domain_reputations: dict[str, np.ndarray] = field(default_factory=dict)
    trust_offsets: np.ndarray = field(default_factory=partial(np.zeros, 1, np.int64))
    trustees: np.ndarray = field(default_factory=partial(np.zeros, 0, np.int32))
    trust: np.ndarray = field(default_factory=NO_FLOATS.copy)

    @cached_property
    def reputation_ranks(self) -> np.ndarray:
        """Each user's reputation as a percentile, then 0 for the row -1."""
        return np.append(percentiles(self.reputations), 0).astype(np.float32)

    def edges(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the keys of those whom a user trusts, and how much. The row -1 trusts nobody."""
        part = slice(*self.trust_offsets[row : row + 2].tolist()) if row >= 0 else slice(0)
        return self.user_keys[self.trustees[part]], self.trust[part]

    def holds_any(self, keys: np.ndarray) -> bool:
        held = [self.user_keys, *(table.user_keys for table in self.feature_tables.values())]
        return any((find_sorted(user_keys, keys) >= 0).any() for user_keys in held)

    def without(self, keys: np.ndarray) -> "Generation":
        """Return it without some users' rows, and without the edges to them."""
        kept = ~np.isin(self.user_keys, keys)
        new_rows = np.cumsum(kept, dtype=np.int32) - 1
        edges = np.repeat(kept, np.diff(self.trust_offsets)) & kept[self.trustees]
        return replace(
            self,
            feature_tables={name: table.without(keys) for name, table in self.feature_tables.items()},
            user_keys=self.user_keys[kept],
            reputations=self.reputations[kept],
            domain_reputations={name: values[kept] for name, values in self.domain_reputations.items()},
            trust_offsets=np.append(0, np.cumsum(edges))[self.trust_offsets[np.append(kept, True)]],
            trustees=new_rows[self.trustees[edges]],
            trust=self.trust[edges],
        )
