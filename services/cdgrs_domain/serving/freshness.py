"""How long something computed from the ratings may be used while they change."""

import time
from typing import NamedTuple

from cdgrs_domain.data.ratings import Ratings

_ALWAYS_FRESH_BELOW = 10_000  # In a domain this small, computing again costs next to nothing.


class Freshness(NamedTuple):
    """Good while nothing has changed, or while little has and only for a short time."""

    edits: int
    most_edits: float
    expires: float

    @classmethod
    def now(cls, ratings: Ratings, share: float, seconds: float) -> "Freshness":
        allowed = share * ratings.size if ratings.size >= _ALWAYS_FRESH_BELOW else 0
        return cls(ratings.edits, ratings.edits + allowed, time.monotonic() + seconds)

    def holds(self, ratings: Ratings) -> bool:
        return ratings.edits == self.edits or (
            ratings.edits <= self.most_edits and time.monotonic() < self.expires
        )
