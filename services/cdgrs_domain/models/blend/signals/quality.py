"""The chance that the member would enjoy an item if they went, which grows with their predicted stars."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import ENJOYMENT as BY_ENJOYMENT
from cdgrs_domain.models.base import POPULARITY
from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense, OnSharedItems, Shared

QUALITY = Signal("quality", Prior(1.0, 1.0, 1.0), POPULARITY, least=0.75)
"""The item's bias."""
ENJOYMENT = Signal("enjoyment", Prior(1.0, 1.0, 1.0), BY_ENJOYMENT, least=0.3)
"""The log of the factor by which the member's own shift in stars changes the chance that they like it."""


class QualitySettings(NamedTuple):
    even_stars: float = 0.65
    """The predicted stars, in units of the scale, at which a like is as likely as not."""
    star_error: float = 0.15
    """The scale of the logistic curve from those stars to that chance."""


SETTINGS = QualitySettings()


class Quality(SignalReader):
    signals = (QUALITY, ENJOYMENT)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._usual = state.baseline.usual
        self._biases = Shared(self._usual - np.float32(state.baseline.mean))

    def read(self, member: Evidence) -> Iterator[Reading]:
        yield Reading(QUALITY, self._biases)
        shifts = member.star_shifts
        if isinstance(shifts, Dense):
            yield Reading(ENJOYMENT, Dense(_log_factors(self._usual + member.bias, shifts.by_item)))
        elif len(shifts.items):
            stars = self._usual.take(shifts.items) + member.bias
            yield Reading(ENJOYMENT, OnSharedItems(shifts.items, _log_factors(stars, shifts.values)))


def _log_factors(stars: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Return log(P(stars + shift) / P(stars)), where P(s) = 1 / (1 + e^((even − s) / error))."""
    against = np.exp((SETTINGS.even_stars - stars) / SETTINGS.star_error)
    return np.log((1 + against) / (1 + against * np.exp(shifts / -SETTINGS.star_error)))
