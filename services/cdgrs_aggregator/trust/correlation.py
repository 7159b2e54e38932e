"""How far domains go together (Eq. 3 and 4), and the weights that this gives them in Eq. 2."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cdgrs.user_context import ItemSummary

UNKNOWN_WEIGHT = 0.3
"""A source's weight in Eq. 2 where no correlation tells."""
LEAST_WEIGHT = 0.05
"""The least weight of a source that shares users with the target."""


@dataclass(frozen=True)
class Correlations:
    """Tables of domains × domains."""

    domains: list[str]
    values: np.ndarray
    common_users: np.ndarray

    def rated_domains(self) -> list[str]:
        """Return the domains that have any rating."""
        return [name for t, name in enumerate(self.domains) if self.common_users[t, t]]

    def weight(self, target: str, source: str) -> float:
        """Return a source's weight in Eq. 2: its correlation over the target's own, from LEAST_WEIGHT to 1.

        It is 1 for the target itself and 0 without common users. It is UNKNOWN_WEIGHT for a domain that
        the last refresh did not see, and where the target's own correlation is not positive.
        """
        if source == target:
            return 1.0
        if target not in self.domains or source not in self.domains:
            return UNKNOWN_WEIGHT
        t, s = self.domains.index(target), self.domains.index(source)
        if not self.common_users[t, s]:
            return 0.0
        if self.values[t, t] <= 0:
            return UNKNOWN_WEIGHT
        return min(max(float(self.values[t, s] / self.values[t, t]), LEAST_WEIGHT), 1.0)


def correlate(summaries: Mapping[str, ItemSummary]) -> Correlations:
    """Return Eq. 3 for every two domains: the mean of Eq. 4 over their pairs of items, or 0 without any."""
    size = len(summaries)
    values, common = np.zeros((size, size)), np.zeros((size, size), np.int64)
    for t, target in enumerate(summaries.values()):
        for s, source in enumerate(summaries.values()):
            _, here, there = np.intersect1d(target.user_keys, source.user_keys, True, return_indices=True)
            # corr(t, s) = (v_t · v_s - d) / (n_t n_s - d), where v is the sum of a domain's n unit item
            # vectors, and d counts the pairs of an item with itself, whose similarity is 1
            same_item = target.item_count if s == t else 0
            pairs = target.item_count * source.item_count - same_item
            values[t, s] = (target.values[here] @ source.values[there] - same_item) / pairs if pairs else 0
            common[t, s] = len(here)
    return Correlations(list(summaries), values, common)
