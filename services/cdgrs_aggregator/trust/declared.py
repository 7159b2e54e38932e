"""The trust that users have declared: a directed graph with a weight on each edge."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from cdgrs.keys import key_of
from cdgrs.user_context import NO_FLOATS, NO_KEYS, DeclaredPeers, PeerLists
from cdgrs.user_index import UserIndex

PEERS_EACH_WAY = 200
"""How many of a user's trustees, and of their trusters, a domain hears of: those with the most weight."""

Weights = Mapping[int, float]
"""The edges at one user, by the other user's key."""


class Edges(NamedTuple):
    """Parallel arrays: the keys of each edge's two users, and its weight."""

    trusters: np.ndarray
    trustees: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class TrustMark:
    """How far the graph has come. A new or changed edge moves the time, and a removed one the count."""

    edges: int = 0
    newest: int = 0


class DeclaredTrust:
    def __init__(self) -> None:
        self.trustees: dict[int, Weights] = {}
        self.trusters: dict[int, dict[int, float]] = {}
        self.user_ids: dict[int, str] = {}
        self.user_index = UserIndex()
        self.mark = TrustMark()
        self._written: dict[int, int] = {}  # the time of each truster's newest edge

    def replace(self, truster: int, truster_id: str, weights: Mapping[str, float], newest: int) -> None:
        """Set all of one user's edges, given by the trustees' ids."""
        names = {key_of(user_id): user_id for user_id in weights}
        before = self.trustees.pop(truster, {})
        self._written.pop(truster, None)
        if weights:
            self.trustees[truster] = dict(zip(names, weights.values(), strict=True))
            self._written[truster] = newest
            for key, user_id in (*names.items(), (truster, truster_id)):
                if key not in self.user_ids:
                    self.user_ids[key] = user_id
                    self.user_index.put(user_id)
        for trustee, weight in self.trustees.get(truster, {}).items():
            self.trusters.setdefault(trustee, {})[truster] = weight
        for trustee in before.keys() - names.keys():
            del self.trusters[trustee][truster]
            self._drop_if_alone(trustee)
        self._drop_if_alone(truster)
        self.mark = TrustMark(self.mark.edges + len(weights) - len(before), max(self.mark.newest, newest))

    def edges_of(self, user_id: str, incoming: bool = False) -> dict[str, float]:
        """Return the weight of each edge from a user, or to them, by the other user's id."""
        weights = (self.trusters if incoming else self.trustees).get(key_of(user_id), {})
        return {self.user_ids[key]: weight for key, weight in weights.items()}

    def edges(self) -> Edges:
        """Return every edge that has any weight."""
        lists = self.trustees.values()
        trusters = np.repeat(np.fromiter(self.trustees, np.uint64), np.fromiter(map(len, lists), int))
        trustees = np.fromiter(chain.from_iterable(lists), np.uint64)
        weights = np.fromiter(chain.from_iterable(each.values() for each in lists), float)
        return Edges(*(array[weights > 0] for array in (trusters, trustees, weights)))

    def peers(self, keys: np.ndarray) -> DeclaredPeers:
        if not self.trustees:
            return DeclaredPeers()
        trustees, trusters = (
            PeerLists.of([_strongest(edges.get(key)) for key in keys.tolist()])
            for edges in (self.trustees, self.trusters)
        )
        return DeclaredPeers(trustees, trusters)

    def changed_share(self, since: TrustMark) -> float:
        """Return the share of edges gained or lost, or of trusters who have written, whichever is more."""
        resized = abs(self.mark.edges - since.edges) / max(self.mark.edges, since.edges, 1)
        if self.mark.newest <= since.newest:
            return resized
        writers = sum(time > since.newest for time in self._written.values())
        return max(resized, writers / max(len(self._written), 1))

    def _drop_if_alone(self, key: int) -> None:
        if not self.trusters.get(key):
            self.trusters.pop(key, None)
            if key not in self.trustees and key in self.user_ids:
                self.user_index.remove(self.user_ids.pop(key))


def _strongest(edges: Weights | None) -> tuple[np.ndarray, np.ndarray]:
    """Equal weights go by key, so that every replica picks the same users."""
    if not edges:
        return NO_KEYS, NO_FLOATS
    keys, weights = np.fromiter(edges, np.uint64), np.fromiter(edges.values(), np.float32)
    order = np.lexsort((keys, -weights))[: min(PEERS_EACH_WAY, np.count_nonzero(weights))]
    return keys[order], weights[order]
