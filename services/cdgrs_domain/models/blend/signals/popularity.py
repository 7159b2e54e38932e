"""How many people like an item, and a start for one that is too new for anyone to."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import POPULARITY
from cdgrs_domain.models.blend.signals.base import Evidence, Family, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.selection import largest
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Shared
from cdgrs_domain.models.votes import history_damping, vote

_COUNTS = Family("counts")

LIKED = Signal("liked", Prior(0.5, 0.5, 0.3), POPULARITY, least=0.0, family=_COUNTS)
"""log(1 + likes)."""
FAMOUS = Signal("famous", Prior(0.0, 0.0, 0.0), POPULARITY, least=0.0)
"""How far that is above the least of the few most liked items, to which people go from anywhere."""
VISITED = Signal("visited", Prior(0.3, 0.3, 0.05), POPULARITY, least=0.0, family=_COUNTS)
"""log(1 + those who have been there and did not dislike it)."""
CASUAL = Signal("casual", Prior(0.2, 0.2, 0.05), POPULARITY, least=0.0, family=_COUNTS)
"""The log of likes with each user counting 1 / (n + 3), which favours what casual users pick."""
UNRATED = Signal("unrated", Prior(0.0, 0.0, 0.0), POPULARITY, most=0.0)
"""1 for an item that nobody has rated or visited."""
NEW = Signal("new", Prior(1.0, 1.0, 1.0), POPULARITY, least=0.0)
"""For an unrated item that is also new, log(1 + the mean item's likes)."""


class PopularitySettings(NamedTuple):
    famous_items: int = 20
    """How many of the most liked items are famous."""
    casual_floor: float = 0.1
    """Added to the casual users' count before its log."""
    few_new: int = 3
    """Up to so many new items each count as a typical liked one. More than that share the credit."""


SETTINGS = PopularitySettings()


class Popularity(SignalReader):
    signals = (LIKED, FAMOUS, VISITED, CASUAL, UNRATED, NEW)

    def __init__(self, state: DomainState, fitted: None) -> None:
        matrix = state.ratings.matrix
        likes, unrated = matrix.items.likes, matrix.by_item.length == 0
        casual = vote(matrix, np.arange(matrix.n_users), history_damping(matrix.by_user.length).astype("f4"))
        new = unrated & state.new
        mean_likes = state.mean_over_items(likes)
        liked, credit = np.log1p(likes), new * _optimism(likes, mean_likes, new)
        values = {
            LIKED: liked + credit,
            FAMOUS: np.maximum(liked - liked[largest(liked, SETTINGS.famous_items)].min(initial=np.inf), 0),
            VISITED: np.log1p(matrix.by_item.length - matrix.items.dislikes) + credit,
            CASUAL: np.log(casual + SETTINGS.casual_floor) + credit,
            UNRATED: unrated,
            NEW: new * np.log1p(mean_likes),
        }
        self._readings = [Reading(signal, Shared(each.astype(np.float32))) for signal, each in values.items()]

    def read(self, member: Evidence) -> Iterator[Reading]:
        return iter(self._readings)


def _optimism(likes: np.ndarray, mean_likes: float, new: np.ndarray) -> float:
    """Return the log of how much more popular than the mean item a new one is taken to be.

    As a mean item it would reach nobody's first page. So it counts as the item that a random like goes
    to, which is far more popular. Many new items share that credit, so that they cannot flood lists.
    """
    if not likes.any() or not new.any():
        return 0.0
    typical = np.average(likes, weights=likes) / mean_likes
    return float(np.log1p((typical - 1) * min(SETTINGS.few_new / np.count_nonzero(new), 1)))
