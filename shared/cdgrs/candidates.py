"""The places that could fill one stop of a plan, as a domain tells the aggregator."""

from typing import NamedTuple

import numpy as np


class BeginTimes(NamedTuple):
    """When a visit may begin, in minutes since the day's start.

    The nth place's ranges are `offsets[n]` to `offsets[n + 1]`, in order. Both ends of a range are included.
    """

    offsets: np.ndarray
    firsts: np.ndarray
    lasts: np.ndarray

    @classmethod
    def throughout(cls, n_places: int, first: int, last: int) -> "BeginTimes":
        return cls(np.arange(n_places + 1), *(np.full(n_places, end, np.int32) for end in (first, last)))

    @classmethod
    def joined(cls, parts: "list[BeginTimes]") -> "BeginTimes":
        counts, firsts, lasts = zip(*((np.diff(part.offsets), *part[1:]) for part in parts), strict=True)
        return cls(np.concatenate([[0], *counts]).cumsum(), np.concatenate(firsts), np.concatenate(lasts))

    def take(self, places: np.ndarray) -> "BeginTimes":
        starts = self.offsets[places]
        counts = self.offsets[places + 1] - starts
        offsets = np.concatenate([[0], counts.cumsum()])
        ranges = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], counts)
        return BeginTimes(offsets, self.firsts[ranges], self.lasts[ranges])

    def allows(self, place: int, minute: int) -> bool:
        own = slice(self.offsets[place], self.offsets[place + 1])
        return bool(((self.firsts[own] <= minute) & (minute <= self.lasts[own])).any())


class Candidates(NamedTuple):
    """A row for each place. protos/cdgrs/v1/candidate_service.proto describes the fields."""

    places: np.ndarray
    chains: np.ndarray
    points: np.ndarray
    prices: np.ndarray
    start_km: np.ndarray
    shares: np.ndarray
    begins: BeginTimes
    sure_begins: BeginTimes
