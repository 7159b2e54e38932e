"""What an item's entry in the catalogue says for it. models/impressions.py defines the values."""

from collections.abc import Iterator

from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.impressions import DESCRIBED, RATED, VOTED, impressions
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Shared

_LEAST_SHARES = {RATED: 0.5, VOTED: 0.0, DESCRIBED: 0.0}
"""The least share of its weight that calibration leaves each. People go to poor places too, and only
find out there."""

_SIGNALS = {
    each: Signal(each.name, Prior(each.weight, each.weight, each.weight), each.cause, share * each.weight)
    for each, share in _LEAST_SHARES.items()
}


class Listing(SignalReader):
    signals = tuple(_SIGNALS.values())

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._readings = [Reading(_SIGNALS[each], Shared(values)) for each, values in impressions(state)]

    def read(self, member: Evidence) -> Iterator[Reading]:
        return iter(self._readings)
