"""How much more or less than its usual rating a member would give an item, beyond their own bias.

It is a weighted sum of three shrunk means of residuals: the co-visitors' on the item itself, and the
member's own on the item's tags and on its topics.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models.base import Pairs, UserBatch
from cdgrs_domain.models.neighbours import Neighbours
from cdgrs_domain.models.selection import largest_positive
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense, smallest
from cdgrs_domain.models.votes import Voters, deviations


class EnjoymentSettings(NamedTuple):
    weights: tuple[float, float, float] = (0.35, 0.6, 0.4)
    """Those of the co-visitors, the tags and the topics, until they are fitted."""
    least_weight: float = 0.1
    """The least that a fit may make of each."""
    penalty: float = 2.0
    """The pull of that fit toward `weights`."""
    neighbour_shrink: float = 0.2
    """The similarity of an imagined co-visitor whose residual is 0."""
    kind_shrink: float = 1.0
    """The imagined ratings, with a residual of 0, of each tag and topic."""
    topics_per_item: int = 3
    """How many of an item's strongest topics count."""


SETTINGS = EnjoymentSettings()


@dataclass(frozen=True)
class MainTopics:
    """Each item's strongest topics and their shares of it, with shares of 0 where it has fewer."""

    topics: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, theta: np.ndarray) -> "MainTopics":
        topics = np.zeros((len(theta), SETTINGS.topics_per_item), np.int32)
        shares = np.zeros(topics.shape, np.float32)
        for item in np.flatnonzero(theta.any(axis=1)):
            main = largest_positive(theta[item], SETTINGS.topics_per_item)
            topics[item, : len(main)], shares[item, : len(main)] = main, theta[item, main]
        return cls(topics, shares)


class Enjoyment:
    def __init__(self, state: DomainState, topics: MainTopics | None, weights: Sequence[float]) -> None:
        self.baseline = state.baseline
        self._weights = np.array(weights, np.float32)
        self._kinds = [_shared_out(state.traits.tags), _topic_table(topics, state.item_map.to_fit)]
        self._all_items = Pairs.of_one(np.arange(len(state.baseline.usual)))

    def shifts(self, matrix: Matrix, people: UserBatch, near: Neighbours, pairs: Pairs) -> np.ndarray:
        """Return the shift of each pair, in units of the scale. `near` are the people's co-visitors."""
        return self._weights @ self.residuals(matrix, people, near, pairs)

    def all_shifts(self, matrix: Matrix, person: UserBatch, near: Neighbours) -> SparseVector | Dense:
        """Return one person's shift of every item."""
        if any(kinds.nnz for kinds in self._kinds):
            return smallest(self.shifts(matrix, person, near, self._all_items))
        totals, masses = _deviations(matrix, near, self._all_items)
        items = (masses > 0).nonzero()[0]
        means = self._neighbour_means(totals.take(items), masses.take(items), items)
        return SparseVector(items.astype(np.int32), self._weights[0] * means)

    def residuals(self, matrix: Matrix, people: UserBatch, near: Neighbours, pairs: Pairs) -> np.ndarray:
        """Return the three means × pairs."""
        baseline, means = self.baseline, np.zeros((len(self._weights), len(pairs.items)), np.float32)
        means[0] = self._neighbour_means(*_deviations(matrix, near, pairs), pairs.items)
        for row, kinds in enumerate(self._kinds, 1):
            if kinds.nnz:
                expected = baseline.usual, baseline.user_biases(matrix, people)
                table = kinds.indptr, kinds.indices, kinds.data, kinds.shape[1]
                means[row] = _own_residuals(matrix, people.rows, expected, table, *pairs)
        return means

    def _neighbour_means(self, totals: np.ndarray, masses: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Return (Σ sim · (r − the neighbour's mean) − Σ sim · item bias) / (Σ sim + shrink)."""
        item_biases = self.baseline.at(items) - np.float32(self.baseline.mean)
        return (totals - masses * item_biases) / (masses + np.float32(SETTINGS.neighbour_shrink))


def _deviations(matrix: Matrix, near: Neighbours, pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
    return deviations(matrix, Voters(near.offsets, near.rows, near.similarities), *pairs)


def fit_enjoyment_weights(errors: np.ndarray) -> tuple[float, ...]:
    """Regress the last row of `errors` on the others, drawn toward the default weights."""
    residuals, wanted, prior = errors[:-1].astype(np.float64), errors[-1], np.array(SETTINGS.weights)
    # w = (X Xᵀ + λI)⁻¹ (X y + λ · prior)
    gram = residuals @ residuals.T + SETTINGS.penalty * np.eye(len(prior))
    weights = np.linalg.solve(gram, residuals @ wanted + SETTINGS.penalty * prior)
    return tuple(np.maximum(weights, SETTINGS.least_weight).tolist())


def _shared_out(kinds: sparse.csr_array) -> sparse.csr_array:
    """Return the table with each item's kinds adding up to 1."""
    lengths = np.diff(kinds.indptr)
    shares = 1 / np.repeat(lengths, lengths).astype(np.float32)
    return sparse.csr_array((shares, kinds.indices, kinds.indptr), kinds.shape)


def _topic_table(main: MainTopics | None, fit_rows: np.ndarray) -> sparse.csr_array:
    if main is None or not main.shares.any():
        return sparse.csr_array((len(fit_rows), 0), dtype=np.float32)
    shares = main.shares[fit_rows] * (fit_rows >= 0)[:, None]
    offsets = np.arange(len(fit_rows) + 1, dtype=np.int32) * shares.shape[1]
    return sparse.csr_array((shares.ravel(), main.topics[fit_rows].ravel(), offsets))


@njit(cache=True, nogil=True, error_model="numpy")
def _own_residuals(
    matrix: Matrix,
    rows: np.ndarray,
    expected: tuple[np.ndarray, np.ndarray],
    table: tuple[np.ndarray, np.ndarray, np.ndarray, int],
    item_offsets: np.ndarray,
    items: np.ndarray,
) -> np.ndarray:
    """Return Σ_k x_ik · Σ_j x_jk e_j / (Σ_j x_jk + shrink) for each pair.

    x_ik is item i's share of kind k, and e_j the user's rating of item j less its usual one and their bias.
    """
    (usual, biases), (offsets, kinds, shares, n_kinds), lines = expected, table, matrix.by_user
    sums, masses = np.zeros(n_kinds, np.float32), np.zeros(n_kinds, np.float32)
    found = np.zeros(len(items), np.float32)
    for user, row in enumerate(rows):
        if row < 0 or not matrix.users.counts[row]:
            continue
        sums[:], masses[:] = 0, SETTINGS.kind_shrink
        for place in range(lines.start[row], lines.start[row] + lines.length[row]):
            item, rating = lines.indices[place], lines.values[place]
            for entry in range(offsets[item], offsets[item + 1]) if rating >= 0 else range(0):
                sums[kinds[entry]] += shares[entry] * (rating - usual[item] - biases[user])
                masses[kinds[entry]] += shares[entry]
        sums /= masses
        for pair in range(item_offsets[user], item_offsets[user + 1]):
            item = items[pair]
            for entry in range(offsets[item], offsets[item + 1]) if item >= 0 else range(0):
                found[pair] += shares[entry] * sums[kinds[entry]]
    return found
