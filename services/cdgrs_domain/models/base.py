"""What a model is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import UserContext
from cdgrs_domain.models.scores import Scores
from cdgrs_domain.models.values import Values


class Basis(Enum):
    """What a member's scores rest on."""

    OWN_RATINGS = auto()
    OTHER_DOMAINS = auto()
    ITEM_TEXT = auto()
    POPULARITY = auto()
    PROFILE = auto()
    FRIENDS = auto()
    OUTSIDE_RATINGS = auto()


class Cause(NamedTuple):
    """Where a part of a score comes from: a ReasonKind's name in lower case, and for some a domain."""

    kind: str
    domain: str = ""


POPULARITY = Cause("popularity")
SIMILAR_USERS = Cause("similar_users")
OTHER_DOMAIN = Cause("other_domain")
TRUSTED_USERS = Cause("trusted_users")
TOPICS = Cause("topics")
TAGS = Cause("tags")
NEARBY = Cause("nearby")
SIMILAR_ITEMS = Cause("similar_items")
ENJOYMENT = Cause("enjoyment")
PROFILE = Cause("profile")
OWN_HISTORY = Cause("own_history")
OUTSIDE_RATING = Cause("outside_rating")
WELL_DESCRIBED = Cause("well_described")
DISTANCE = Cause("distance")


class UserBatch(NamedTuple):
    """Some users: their rows in this domain, -1 for a stranger, and their context."""

    rows: np.ndarray
    context: UserContext
    home: tuple[float, float] | None = None  # of one person who is being scored


class Pairs(NamedTuple):
    """Some items for each of those users. An unknown item is -1."""

    offsets: np.ndarray
    items: np.ndarray

    @classmethod
    def of_one(cls, items: np.ndarray) -> "Pairs":
        return cls(np.array([0, len(items)]), items.astype(np.int64, copy=False))

    def spread(self, by_user: np.ndarray) -> np.ndarray:
        """Return a value for each pair, or one that broadcasts, from a value for each user."""
        return by_user if len(by_user) == 1 else np.repeat(by_user, np.diff(self.offsets))


class Stars(NamedTuple):
    """One person's predicted ratings, in units of the scale: usual + offset + personal."""

    usual: np.ndarray
    offset: float
    personal: Values


@dataclass(frozen=True, slots=True)
class Scoring:
    """One person's scores for all items.

    `explain` returns, for some items, the part of the score that each of `causes` gives. For a model
    whose scores are probabilities these add up to the log of the score, less a constant.
    """

    scores: Scores
    stars: Stars
    bases: tuple[Basis, ...]
    causes: Sequence[Cause]
    explain: Callable[[np.ndarray], np.ndarray]
    nbytes: int = 0  # of what `explain` keeps alive
    vouched: np.ndarray | None = None  # If set, the other items rank last.
    topic_words: Callable[[int], Sequence[str]] = lambda item: ()  # an item's words that fit their taste


class Model(ABC):
    """A model over the domain as it is now. Serving reads its flags, never its name."""

    in_stars = False
    """Whether scores are ratings. Otherwise they are probabilities, which a profile can tilt."""

    personal = True
    """Whether scores depend on the member, and so on their profile too."""

    reads_home = False
    """Whether it weighs a member's home itself, so that their profile's tilt must not."""

    follows_outings = False
    """Whether a group's scores draw on the places that its members have visited together."""

    @abstractmethod
    def score(self, person: UserBatch) -> Scoring:
        """Score every item for one person, who may be unknown."""

    @abstractmethod
    def predict(self, people: UserBatch, pairs: Pairs) -> np.ndarray:
        """Predict ratings, in units of the scale and not yet clipped to it."""
