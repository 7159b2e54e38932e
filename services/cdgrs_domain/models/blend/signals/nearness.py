"""How much nearer an item is to where the member goes, in any domain, than to where everyone does.

At a scale h, with K the closeness of one visit and b its mean over everyone's visits, the signal is

    log((Σ K over the member's n visits + m · b) / ((n + m) · b)).

Far from all of a member's visits it is flat, which suits a traveller. A disliked place was a visit too.
A place without a position gets the mean of that ratio over everyone's visits.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data import geography
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models.areas import VISITS, Locations, areas_at, closeness, coarsen
from cdgrs_domain.models.base import NEARBY
from cdgrs_domain.models.blend.signals.base import (
    Evidence,
    Prior,
    Reading,
    Signal,
    SignalReader,
    TrainingData,
)
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense

SCALES_KM = {
    Signal("near_street", Prior(0.5, 0.5, 0.5), NEARBY, least=0.05): 0.2,
    Signal("near_town", Prior(0.6, 0.6, 0.5), NEARBY, least=0.05): 4.0,
}


class NearnessSettings(NamedTuple):
    imagined_visits: float = 2.0
    """m: how many visits, spread like everyone's, are added to the member's."""
    least_visits: float = 0.5
    """Added to each place's visits in b, so that b is defined where nobody has been."""
    home_visits: float = 3.0
    """How many visits a profile's home counts as."""
    home_spread_km2: float = 0.25
    """Their mean squared distance from it."""
    own_areas: int = 256
    """A member's visits in this domain are read one by one up to this many, and past it in cells."""
    fitted_areas: int = 8192
    """The same for everyone's visits, in a refresh."""
    live_areas: int = 256
    """The same for places that have come or moved since, whose b a replica works out itself."""


SETTINGS = NearnessSettings()
_SCALES = np.array(list(SCALES_KM.values()), np.float32)


@dataclass(frozen=True)
class NearnessFit:
    """The items that had a position, that position, and b at each scale."""

    items: np.ndarray
    coordinates: np.ndarray
    usual: np.ndarray


class Nearness(SignalReader):
    signals = tuple(SCALES_KM)
    stored = NearnessFit

    @staticmethod
    def fit(data: TrainingData) -> NearnessFit:
        items, coordinates = Locations.of(data.traits.points)
        usual = _usual_closeness(data.matrix, data.traits.points, coordinates, SETTINGS.fitted_areas)
        return NearnessFit(items, coordinates, usual)

    def __init__(self, state: DomainState, fitted: NearnessFit | None) -> None:
        self._state, self._fitted = state, fitted
        self._locations = Locations.of(state.traits.points)

    def read(self, member: Evidence) -> Iterator[Reading]:
        items, coordinates = self._locations
        if not len(items) or not len(areas := self._areas(member)):
            return
        imagined = np.float32(SETTINGS.imagined_visits)
        ratios = closeness(coordinates, areas, _SCALES) / self._usual + imagined
        ratios /= areas[:, VISITS].sum() + imagined
        for signal, ratio in zip(self.signals, ratios, strict=True):
            by_item = np.full(member.matrix.n_items, np.log(ratio @ self._visit_shares), np.float32)
            by_item[items] = np.log(ratio)
            yield Reading(signal, Dense(by_item))

    def _areas(self, member: Evidence) -> np.ndarray:
        own = coarsen(areas_at(self._state.traits.points[member.items]), SETTINGS.own_areas)
        areas = [own, member.remote_areas]
        if member.home:
            home = geography.point(*member.home)[None]
            areas.append(areas_at(home, SETTINGS.home_visits, SETTINGS.home_spread_km2))
        return np.concatenate(areas)

    @cached_property
    def _visit_shares(self) -> np.ndarray:
        visits = self._state.ratings.matrix.by_item.length[self._locations.items] + SETTINGS.least_visits
        return (visits / visits.sum()).astype(np.float32)

    @cached_property
    def _usual(self) -> np.ndarray:
        """b for the items that have a position: the fit's, wherever that position is still the same."""
        state, fitted, (items, coordinates) = self._state, self._fitted, self._locations
        usual, missing = np.empty((len(_SCALES), len(items)), np.float32), np.ones(len(items), bool)
        if fitted and len(fitted.items):
            places = state.item_map.among(fitted.items)[items]
            missing = (places < 0) | (fitted.coordinates[:, places] != coordinates).any(axis=0)
            usual = fitted.usual[:, places]
        if missing.any():
            unfitted = np.ascontiguousarray(coordinates[:, missing])
            matrix, points = state.ratings.matrix, state.traits.points
            usual[:, missing] = _usual_closeness(matrix, points, unfitted, SETTINGS.live_areas)
        return usual


def _usual_closeness(matrix: Matrix, points: np.ndarray, coordinates: np.ndarray, most: int) -> np.ndarray:
    """Return b for some places. A place is at least close to itself, however coarse the cells are."""
    everyone = coarsen(areas_at(points, matrix.by_item.length + SETTINGS.least_visits), most)
    sums = np.maximum(closeness(coordinates, everyone, _SCALES), np.float32(SETTINGS.least_visits))
    return sums / max(everyone[:, VISITS].sum(), np.float32(SETTINGS.least_visits))
