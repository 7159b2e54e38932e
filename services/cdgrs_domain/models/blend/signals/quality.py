"""How well an item is rated."""

from collections.abc import Iterator

import numpy as np

from cdgrs_domain.models.base import POPULARITY
from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Sign, Signal, SignalReader
from cdgrs_domain.models.blend.signals.values import Shared
from cdgrs_domain.models.state import DomainState

QUALITY = Signal("quality", Prior(0.3, 0.3), POPULARITY, Sign.POSITIVE)
"""The item's bias."""


class Quality(SignalReader):
    signals = (QUALITY,)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._biases = Shared(state.baseline.usual - np.float32(state.baseline.mean))

    def read(self, member: Evidence) -> Iterator[Reading]:
        yield Reading(QUALITY, self._biases)
