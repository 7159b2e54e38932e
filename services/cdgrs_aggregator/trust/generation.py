"""The aggregator's result of one refresh. It holds users' keys, never their ids."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from cdgrs.user_context import AREA_WIDTH, AREAS, NO_FLOATS, NO_KEYS, find_sorted
from cdgrs_aggregator.trust.correlation import Correlations, correlate
from cdgrs_aggregator.trust.reputation import percentiles
from cdgrs_aggregator.trust.robust import Reputations


@dataclass(frozen=True)
class FeatureTable:
    """A domain's features of its users, at a point in its journal. The last row is a stranger's."""

    position: bytes
    user_keys: np.ndarray
    features: np.ndarray

    def of(self, keys: np.ndarray) -> np.ndarray:
        return self.features[find_sorted(self.user_keys, keys)]

    def areas(self, row: int) -> list[tuple[float, float, int]]:
        """Return the latitude, longitude and visits of each of a user's areas. The row -1 has none."""
        return [
            (math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(y, x)), round(visits))
            for x, y, z, visits, _ in self.features[row, AREAS].reshape(-1, AREA_WIDTH).tolist()
            if visits
        ]

    def without(self, keys: np.ndarray) -> "FeatureTable":
        kept = ~np.isin(self.user_keys, keys)
        return FeatureTable(self.position, self.user_keys[kept], self.features[np.append(kept, True)])


@dataclass(frozen=True)
class Generation:
    """Arrays by the user's place in `user_keys`. Its stored form is this class, packed.

    Trust is each user's strongest edges, before feedback, and `reputations` is Eq. 6. Users are ranked by
    `overall`, which also has those without a rating whom someone trusts, or `within` a domain's raters.
    """

    number: int = 0
    correlations: Correlations = field(default_factory=partial(correlate, {}))
    feature_tables: dict[str, FeatureTable] = field(default_factory=dict)
    user_keys: np.ndarray = field(default_factory=NO_KEYS.copy)
    reputations: np.ndarray = field(default_factory=NO_FLOATS.copy)
    overall: Reputations = field(default_factory=Reputations)
    within: dict[str, Reputations] = field(default_factory=dict)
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
        held = [self.overall.user_keys, *(table.user_keys for table in self.feature_tables.values())]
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
            overall=self.overall.without(keys),
            within={name: table.without(keys) for name, table in self.within.items()},
            trust_offsets=np.append(0, np.cumsum(edges))[self.trust_offsets[np.append(kept, True)]],
            trustees=new_rows[self.trustees[edges]],
            trust=self.trust[edges],
        )
