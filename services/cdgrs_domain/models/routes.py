"""Where parties go, and where else those that have been to one place have been."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from cdgrs_domain.data.lines import Lines
from cdgrs_domain.data.outings import Outing


class RouteSettings(NamedTuple):
    places_per_party: int = 100
    """The most places of one party that are paired with each other."""
    routes_per_place: int = 50
    """The likeliest routes from a place that are kept."""
    starts: int = 200
    """The most places from which one step of a walk goes on."""


SETTINGS = RouteSettings()


@dataclass(frozen=True)
class Routes:
    """By the item's place in the fit: the parties that went there, and compressed rows of P(next | item)."""

    parties: np.ndarray
    offsets: np.ndarray
    ends: np.ndarray
    chances: np.ndarray

    @classmethod
    def of(cls, outings: Sequence[Outing], n_items: int) -> Self:
        """P(j | i) ∝ Σ 1 / places(party), over the parties that went to both."""
        went = _parties_by_items(outings, n_items)
        pairs = sparse.csr_array(went.T @ sparse.diags_array(1 / went.sum(axis=1)) @ went).tocoo()
        order = np.lexsort((pairs.col, -pairs.data, pairs.row))
        order = order[(pairs.row != pairs.col)[order]]
        starts = pairs.row[order]
        order = order[np.arange(len(order)) - starts.searchsorted(starts) < SETTINGS.routes_per_place]
        starts, weights = pairs.row[order], pairs.data[order]
        return cls(
            np.bincount([outing.item for outing in outings], minlength=n_items).astype(np.int32),
            starts.searchsorted(np.arange(n_items + 1)),
            pairs.col[order].astype(np.int32),
            (weights / np.bincount(starts, weights)[starts]).astype(np.float32),
        )

    def walk(self, weights: np.ndarray) -> np.ndarray:
        """Return how much of the items' weights arrives at each item, in one step or in two."""
        first = self._step(weights)
        return first + self._step(first)

    def _step(self, weights: np.ndarray) -> np.ndarray:
        starts = np.flatnonzero(weights)
        starts = starts[np.argsort(-weights[starts], kind="stable")[: SETTINGS.starts]]
        lines = Lines(self.offsets[:-1], np.diff(self.offsets), self.ends, self.chances)
        offsets, ends, chances = lines.entries(starts)
        return np.bincount(ends, chances * weights[starts].repeat(np.diff(offsets)), len(weights))


def _parties_by_items(outings: Sequence[Outing], n_items: int) -> sparse.csr_array:
    places, random = defaultdict(list), np.random.default_rng(0)
    for party, item in outings:
        places[party].append(item)
    rows = [random.permutation(own)[: SETTINGS.places_per_party] for own in places.values()]
    offsets = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(offsets[-1]), np.concatenate(rows), offsets), (len(rows), n_items))
