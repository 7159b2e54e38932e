"""What domains and the aggregator tell each other about users, as arrays with a row for each user."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np

from cdgrs.keys import key_of

NO_KEYS = np.zeros(0, np.uint64)
NO_FLOATS = np.zeros(0, np.float32)


class PeerLists(NamedTuple):
    """For each user, other users with a weight each. No offsets at all means that it was not asked for."""

    offsets: np.ndarray = np.zeros(0, np.int32)
    keys: np.ndarray = NO_KEYS
    weights: np.ndarray = NO_FLOATS

    @classmethod
    def of(cls, rows: Sequence[tuple[np.ndarray, np.ndarray]]) -> Self:
        """Join each user's keys and weights."""
        offsets = np.array([0, *accumulate(len(keys) for keys, _ in rows)], np.int32)
        keys = np.concatenate([NO_KEYS, *(keys for keys, _ in rows)])
        return cls(offsets, keys, np.concatenate([NO_FLOATS, *(w for _, w in rows)], dtype=np.float32))

    @classmethod
    def grouped(cls, n_rows: int, owners: np.ndarray, keys: np.ndarray, weights: np.ndarray) -> Self:
        """Make lists from entries that are in order of their owner's row."""
        offsets = np.searchsorted(owners, np.arange(n_rows + 1)).astype(np.int32)
        return cls(offsets, keys, weights.astype(np.float32, copy=False))

    def row(self, row: int) -> tuple[np.ndarray, np.ndarray]:
        """Return one user's keys and weights."""
        part = slice(*self.offsets[row : row + 2].tolist()) if len(self.offsets) else slice(0)
        return self.keys[part], self.weights[part]

    def only(self, row: int) -> "PeerLists":
        """Return one user's list alone."""
        if not len(self.offsets):
            return self
        keys, weights = self.row(row)
        return PeerLists(np.array([0, len(keys)], np.int32), keys, weights)

    @classmethod
    def summed(cls, n_rows: int, owners: np.ndarray, keys: np.ndarray, weights: np.ndarray) -> Self:
        """Make lists from entries in any order, adding the weights of a repeated pair and dropping zeros."""
        bits = np.uint64(n_rows.bit_length())
        order = np.argsort((owners.astype(np.uint64) << (np.uint64(64) - bits)) | (keys >> bits))
        order = order[weights[order] != 0]
        owners, keys = owners[order], keys[order]
        first = np.flatnonzero(
            np.r_[True, (keys[1:] != keys[:-1]) | (owners[1:] != owners[:-1])][: len(keys)]
        )
        return cls.grouped(n_rows, owners[first], keys[first], np.add.reduceat(weights[order], first))

    def strongest(self, k: int) -> "PeerLists":
        """Return each list's `k` largest weights, largest first. Weights must be from 0 to 1."""
        owners = self.owners()
        order = np.argsort(owners - self.weights.astype(np.float64) / 2)
        order = order[np.arange(len(order)) - self.offsets[owners] < k]
        return PeerLists.grouped(len(self.offsets) - 1, owners[order], self.keys[order], self.weights[order])

    def owners(self) -> np.ndarray:
        """Return the row that each entry belongs to."""
        return np.repeat(np.arange(max(len(self.offsets) - 1, 0)), np.diff(self.offsets))


class DeclaredPeers(NamedTuple):
    """For each user, those whom they have said that they trust, and those who have said so of them."""

    trustees: PeerLists = PeerLists()
    trusters: PeerLists = PeerLists()

    def only(self, row: int) -> "DeclaredPeers":
        """Return one user's lists alone."""
        return DeclaredPeers(self.trustees.only(row), self.trusters.only(row))

    def of_rows(self, rows: np.ndarray) -> "DeclaredPeers":
        """Return some users' lists, in the order given."""
        if not self.size():
            return self
        return DeclaredPeers(*(PeerLists.of([peers.row(row) for row in rows.tolist()]) for peers in self))

    def sizes(self, n_users: int) -> np.ndarray:
        """Return each user's number of edges."""
        return np.bincount(np.concatenate([peers.owners() for peers in self]), minlength=n_users)

    def size(self) -> int:
        return len(self.trustees.keys) + len(self.trusters.keys)


# The columns of a user's features. protos/cdgrs/v1/neighborhood.proto describes them.
RATED, HISTORY, RESIDUAL = range(3)
EMBEDDING_WIDTH, AREAS_PER_USER, AREA_WIDTH = 34, 8, 5
EMBEDDING = slice(RESIDUAL + 1, RESIDUAL + 1 + EMBEDDING_WIDTH)
AREAS = slice(EMBEDDING.stop, EMBEDDING.stop + AREAS_PER_USER * AREA_WIDTH)


class Neighborhoods(NamedTuple):
    """What one domain tells about users."""

    features: np.ndarray
    pearson: PeerLists = PeerLists()
    shared_counts: np.ndarray = np.zeros(0, np.int32)

    @property
    def rating_counts(self) -> np.ndarray:
        return self.features[:, RATED]


class Sources(NamedTuple):
    """Users' features in the other domains: sources × users × columns."""

    names: Sequence[str]
    features: np.ndarray

    @classmethod
    def of(cls, features: Mapping[str, np.ndarray], n_users: int) -> Self:
        """Join the sources' tables. One that ends early, for want of embeddings or areas, gets zeros."""
        width = max((table.shape[1] for table in features.values()), default=EMBEDDING.start)
        joined = np.zeros((len(features), n_users, width), np.float32)
        for place, table in enumerate(features.values()):
            joined[place, :, : table.shape[1]] = table
        return cls(tuple(features), joined)

    def only(self, row: int) -> "Sources":
        """Return one user's features, from the sources that know them."""
        known = self.features[:, row, HISTORY].nonzero()[0]
        return Sources(
            [self.names[n] for n in known.tolist()], self.features[:, row : row + 1].take(known, 0)
        )

    def history(self) -> np.ndarray:
        """Return how many items each user has rated or visited in all of them."""
        return self.features[:, :, HISTORY].sum(axis=0)


class UserContext(NamedTuple):
    """What the rest of the cluster knows about users, for one target domain."""

    generation: int
    sources: Sources
    merged: PeerLists
    total_weights: np.ndarray
    trusted: PeerLists
    credited: PeerLists
    reputation_ranks: np.ndarray
    declared: DeclaredPeers = DeclaredPeers()

    @classmethod
    def none(cls, n_users: int) -> Self:
        """Return the context of users of whom nothing is known outside the target domain."""
        zeros = np.zeros(n_users, np.float32)
        return cls(0, Sources.of({}, n_users), PeerLists(), zeros, PeerLists(), PeerLists(), zeros)

    def only(self, row: int) -> "UserContext":
        """Return one user's row, with the sources that know them."""
        part = slice(row, row + 1)
        return UserContext(
            self.generation,
            self.sources.only(row),
            self.merged.only(row),
            self.total_weights[part],
            self.trusted.only(row),
            self.credited.only(row),
            self.reputation_ranks[part],
            declared=self.declared.only(row),
        )


class ItemSummary(NamedTuple):
    """The sum of a domain's centred, unit-length item vectors: all that Eq. 3 needs from it."""

    user_keys: np.ndarray
    values: np.ndarray
    item_count: int


def keys_of(user_ids: Iterable[str]) -> np.ndarray:
    return np.array([key_of(user_id) for user_id in user_ids], np.uint64)


def find_sorted(sorted_keys: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return each key's place among sorted keys, or -1."""
    if not len(sorted_keys):
        return np.full(len(keys), -1)
    places = sorted_keys.searchsorted(keys)
    places[sorted_keys.take(places, mode="clip") != keys] = -1
    return places
