"""The models over a domain as it is now, with one refresh's fit or without any."""

import time
from functools import cached_property
from typing import Literal

import numpy as np

from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.models.base import Model
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.model import NEIGHBOUR_WEIGHT, Blend
from cdgrs_domain.models.blend.signals import Embedded, Signals
from cdgrs_domain.models.blend.weights import built_in_weights
from cdgrs_domain.models.ctr import Ctr
from cdgrs_domain.models.fitted import Placed
from cdgrs_domain.models.paper import Paper
from cdgrs_domain.models.popular import Popular

ModelName = Literal["blend", "paper", "ctr", "popular"]

_NEW_SECONDS = 30 * 86_400


class View:
    """Statistics over all items are taken once, when first needed. Members' own ratings are always read live.

    A view is good only while the catalogue keeps its size.
    """

    def __init__(self, ratings: Ratings, scale: Scale, placed: Placed | None) -> None:
        self.placed = placed
        self.edits = ratings.edits
        self._ratings = ratings
        self._scale = scale

    def model(self, name: ModelName) -> Model:
        return getattr(self, name)

    @cached_property
    def baseline(self) -> Baseline:
        matrix, placed = self._ratings.matrix, self.placed
        if placed is None:
            return Baseline(matrix, np.zeros(matrix.n_items), {})
        return Baseline(matrix, placed.leniency(matrix.n_items), placed.fitted.carry)

    @cached_property
    def arrivals(self) -> np.ndarray:
        n_items = self._ratings.matrix.n_items
        return self.placed.arrivals(n_items) if self.placed else np.zeros(n_items)

    @cached_property
    def embedded(self) -> Embedded | None:
        return self.placed.embedded(self._ratings.matrix.n_items) if self.placed else None

    @cached_property
    def blend(self) -> Blend:
        placed = self.placed
        space, new = placed.space if placed else None, self.arrivals > time.time() - _NEW_SECONDS
        signals = Signals(self._ratings.matrix, self.baseline, self.embedded, space, new)
        if placed is None:
            return Blend(self._ratings, self.baseline, signals, built_in_weights(), NEIGHBOUR_WEIGHT)
        return Blend(
            self._ratings, self.baseline, signals, placed.fitted.weights, placed.fitted.neighbour_weight
        )

    @cached_property
    def paper(self) -> Paper:
        return Paper(self._ratings, self._scale)

    @cached_property
    def ctr(self) -> Ctr:
        return Ctr(self._ratings, self.placed.space if self.placed else None, self.baseline, self.popular)

    @cached_property
    def popular(self) -> Popular:
        return Popular(self._ratings.matrix, self.baseline)
