"""What goes with the member's items, by a regression of each item on the others.

This is EASE (Steck, WWW 2019): with P = (XᵀX + λI)⁻¹, item j adds B_ji = −P_ji / P_ii to item i.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import linalg

from cdgrs_domain.data.matrix import interest
from cdgrs_domain.models.base import SIMILAR_ITEMS
from cdgrs_domain.models.blend.signals.base import (
    Evidence,
    Prior,
    Reading,
    Signal,
    SignalReader,
    TrainingData,
)
from cdgrs_domain.models.blend.signals.votes import SHARED_ITEMS
from cdgrs_domain.models.selection import largest, largest_positive
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import OnSharedItems
from cdgrs_domain.models.votes import history_damping

ITEM_TO_ITEM = Signal("item_to_item", Prior(0.2, 0.2, 1.6), SIMILAR_ITEMS, least=0.05, family=SHARED_ITEMS)
"""asinh(Σ affinity_j · B_ji / (unit · √(n + 3))) over a member's n items. Unlike a log, it has a sign."""


class ItemToItemSettings(NamedTuple):
    items: int = 3_000
    """Only so many of the most rated items are in the regression, whose time grows with their cube."""
    least_raters: int = 8
    """An item with fewer is left out."""
    penalty: float = 30.0
    """λ, on rows that are damped by (n + 3)^-¼."""
    links: int = 300
    """Each item keeps so many of its weights, the largest in size."""
    unit: float = 0.003
    """Below this, the signal is in proportion to the regression's score, and above it to that score's log."""


SETTINGS = ItemToItemSettings()


@dataclass(frozen=True)
class ItemToItemFit:
    """For each of `items`: the places among them that it links to, and the links' weights."""

    items: np.ndarray
    targets: np.ndarray
    weights: np.ndarray


class ItemToItem(SignalReader):
    signals = (ITEM_TO_ITEM,)
    stored = ItemToItemFit

    @staticmethod
    def fit(data: TrainingData) -> ItemToItemFit:
        matrix, raters = data.matrix, data.matrix.by_item.length
        items = largest(raters, SETTINGS.items)
        items = np.sort(items[raters[items] >= SETTINGS.least_raters])
        likes, lengths = matrix.compressed(), matrix.by_user.length
        likes.data = interest(likes.data) * np.repeat(np.sqrt(history_damping(lengths), dtype="f4"), lengths)
        likes = likes[:, items]
        weights = _regression((likes.T @ likes).toarray())
        targets = np.zeros((len(items), min(SETTINGS.links, len(items))), np.int16)
        for row, own in zip(targets, weights, strict=True):
            row[:] = largest_positive(np.abs(own) + np.finfo(np.float32).tiny, len(row))
        return ItemToItemFit(items, targets, np.take_along_axis(weights, targets, axis=1))

    def __init__(self, state: DomainState, fitted: ItemToItemFit | None) -> None:
        self._fitted = fitted
        if fitted:
            self._places = state.item_map.among(fitted.items)
            self._linked = np.flatnonzero(self._places >= 0).astype(np.int32)

    def read(self, member: Evidence) -> Iterator[Reading]:
        if not self._fitted:
            return
        fitted, places = self._fitted, self._places[member.items]
        places, affinities = places[places >= 0], member.affinities[places >= 0]
        if not len(places):
            return
        terms = fitted.weights[places] * affinities[:, None]
        scores = np.bincount(fitted.targets[places].ravel(), terms.ravel(), len(fitted.items))
        values = np.arcsinh(scores * (history_damping(len(places)) / SETTINGS.unit), dtype=np.float32)
        yield Reading(ITEM_TO_ITEM, OnSharedItems(self._linked, values[self._places[self._linked]]))


def _regression(gram: np.ndarray) -> np.ndarray:
    """Return B, with a zero diagonal. The inverse is taken in place, from the Cholesky factor."""
    if not len(gram):
        return gram
    gram[np.diag_indices_from(gram)] += SETTINGS.penalty
    inverse = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos")
    inverse /= -inverse.diagonal()
    np.fill_diagonal(inverse, 0)
    return inverse
