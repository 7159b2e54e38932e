"""The reputation that users are ranked by: Eq. 6, guarded against fake raters, plus declared trust.

robust(y) = credibility(y) · Eq6(y) + Σ_x weight(x, y) · voice(x) / (n - 1), over the edges to y.
With no declared trust and no user under suspicion, it is Eq. 6.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import NO_FLOATS, NO_KEYS, find_sorted
from cdgrs_aggregator.trust.declared import Edges
from cdgrs_aggregator.trust.reputation import percentiles

LEAST_VOICE = 0.1
"""What the word of a user without reputation counts, as empty accounts cost nothing. The best counts 1."""


class Raters(NamedTuple):
    """The users who have ratings, by ascending key: how many they have, their Eq. 6 and their credibility."""

    keys: np.ndarray
    counts: np.ndarray
    published: np.ndarray
    credibility: np.ndarray


@dataclass(frozen=True)
class Reputations:
    """Some users by ascending key, with their robust reputation and their Eq. 6."""

    user_keys: np.ndarray = field(default_factory=NO_KEYS.copy)
    robust: np.ndarray = field(default_factory=NO_FLOATS.copy)
    published: np.ndarray = field(default_factory=NO_FLOATS.copy)

    @cached_property
    def ranks(self) -> np.ndarray:
        """Each user's robust reputation as a percentile, then 0 for the row -1."""
        return np.append(percentiles(self.robust), 0).astype(np.float32)

    def without(self, keys: np.ndarray) -> "Reputations":
        kept = ~np.isin(self.user_keys, keys)
        return Reputations(self.user_keys[kept], self.robust[kept], self.published[kept])


def robust_reputations(raters: Raters, edges: Edges, user_keys: np.ndarray) -> Reputations:
    """Return the reputations of some users, among whom are all the raters."""
    earned = raters.published * raters.credibility
    voices = raters.credibility * (LEAST_VOICE + (1 - LEAST_VOICE) * percentiles(earned))
    given = edges.weights * np.append(voices, LEAST_VOICE)[find_sorted(raters.keys, edges.trusters)]
    trustees, rows = find_sorted(user_keys, edges.trustees), find_sorted(raters.keys, user_keys)
    received = np.bincount(trustees[trustees >= 0], given[trustees >= 0], len(user_keys))
    robust = np.append(earned, 0)[rows] + received / max(len(raters.keys) - 1, 1)
    return Reputations(user_keys, robust, np.append(raters.published, 0)[rows])


def joined(user_keys: np.ndarray, published: np.ndarray, domains: Iterable[Raters]) -> Raters:
    """Return the raters of all domains. Their credibility is the mean over their ratings."""
    doubted, counts = np.zeros((2, len(user_keys)))
    for raters in domains:
        rows = user_keys.searchsorted(raters.keys)
        doubted[rows] += (1 - raters.credibility) * raters.counts
        counts[rows] += raters.counts
    return Raters(user_keys, counts, published, 1 - doubted / counts)
