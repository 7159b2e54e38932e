"""How much more of the member's history has an item's tags than everyone's does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import TAGS as BY_TAGS
from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.sparse_vector import add_rows
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense

TAGS = Signal("tags", Prior(0.35, 0.35, 0.35), BY_TAGS, least=0.1)
"""Σ log((c + m·s) / ((n + m)·s)) / √k over an item's k tags.

c is the member's affinity summed over their items with the tag, n that over all of their items, and s the
tag's share of everyone's visits. A negative c lowers it as far as a positive one would raise it.
"""


class TagSettings(NamedTuple):
    imagined_visits: float = 10.0
    """m: how many visits, with tags like everyone's, are added to the member's."""
    least_visits: float = 0.5
    """Added to each item's visits in s, so that s is never 0."""


SETTINGS = TagSettings()


class Tags(SignalReader):
    signals = (TAGS,)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._tags = tags = state.traits.tags
        visits = state.ratings.matrix.by_item.length + SETTINGS.least_visits
        visits[state.vacant] = 0
        # A tag that no item has any longer keeps its column.
        shares = np.maximum(visits @ tags, SETTINGS.least_visits) / max(visits.sum(), 1)
        self._imagined = (SETTINGS.imagined_visits * shares).astype(np.float32)
        self._scales = np.maximum(np.diff(tags.indptr), 1).astype(np.float32) ** -0.5

    def read(self, member: Evidence) -> Iterator[Reading]:
        tags = self._tags
        if not tags.nnz or not len(member.items):
            return
        counts = np.zeros(tags.shape[1], np.float32)
        add_rows(tags.indptr, tags.indices, tags.data, member.items, member.affinities, counts)
        if counts.any():
            lifts = np.sign(counts) * np.log1p(np.abs(counts) / self._imagined)
            lifts -= np.log1p(max(member.affinities.sum(), 0) / np.float32(SETTINGS.imagined_visits))
            yield Reading(TAGS, Dense(tags @ lifts * self._scales))
