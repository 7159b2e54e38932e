"""What defines a signal. Scoring, calibration and explanation all read this one definition."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cdgrs.user_context import Sources
from cdgrs_domain.data.matrix import Matrix, affinity
from cdgrs_domain.data.traits import Traits
from cdgrs_domain.models.areas import areas_of
from cdgrs_domain.models.base import Cause, UserBatch
from cdgrs_domain.models.blend.enjoyment import Enjoyment
from cdgrs_domain.models.neighbours import NOBODY, Neighbours, covisit
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import NO_VALUES, Dense, Values


class Prior(NamedTuple):
    """A signal's weights before any calibration, and the point that calibration is drawn toward."""

    cold: float  # for a member without history in this domain
    short: float  # for one with a single item
    long: float  # for one with very many; between the two it moves with the log of their number


class Family(NamedTuple):
    """Signals whose priors are right against each other, and which calibration may so scale together."""

    name: str
    young_share: float = 1.0  # of their priors and least weights, in a domain whose items have few likes
    spread: float = 0.15  # the standard deviation of the factor that they share


@dataclass(frozen=True, eq=False)
class Signal:
    """One term of a member's score. Its weights are stored under its name.

    `least` and `most` bound them, and so give the signal a sign at every length of history.
    """

    name: str
    prior: Prior
    cause: Cause
    least: float = -math.inf
    most: float = math.inf
    family: Family | None = None


class Reading(NamedTuple):
    """One member's values of a signal, or the part of them that comes from another domain."""

    signal: Signal
    values: Values
    source: str = ""

    @property
    def cause(self) -> Cause:
        return self.signal.cause._replace(domain=self.source) if self.source else self.signal.cause


class Evidence:
    """What is known of one member."""

    def __init__(self, matrix: Matrix, person: UserBatch, enjoyment: Enjoyment) -> None:
        self.matrix = matrix
        self.person, self._enjoyment = person, enjoyment
        self.rows, self.context, self.home = person
        self.items, self.values = matrix.by_user.line(person.rows[0])
        self.affinities = affinity(self.values)

    @cached_property
    def covisitors(self) -> Neighbours:
        return covisit(self.matrix, self.rows) if self.rows[0] >= 0 else NOBODY

    @cached_property
    def bias(self) -> float:
        """How much more than its usual rating they give an item on the whole."""
        return float(self._enjoyment.baseline.user_biases(self.matrix, self.person)[0])

    @cached_property
    def star_shifts(self) -> SparseVector | Dense:
        """For every item, how much more than its usual rating and their own bias they would give it."""
        if not len(self.items):
            return NO_VALUES
        return self._enjoyment.all_shifts(self.matrix, self.person, self.covisitors)

    @cached_property
    def remote_areas(self) -> np.ndarray:
        """Where they go in the other domains."""
        return areas_of(self.context.sources)


class TrainingData(NamedTuple):
    """What a signal is fitted to. The factors have a row for each item, and the sources one for each user."""

    matrix: Matrix
    traits: Traits
    factors: np.ndarray
    sources: Sources


class SignalReader(ABC):
    """Computes some related signals. What all members share is prepared once, in the constructor."""

    signals: ClassVar[tuple[Signal, ...]]

    stored: ClassVar[type | None] = None
    """The dataclass that `fit` returns, for a reader that has a fit."""

    @staticmethod
    def fit(data: TrainingData) -> Any:
        """Return what a refresh learns for these signals. It must hold nothing about any one user."""
        return None

    @abstractmethod
    def __init__(self, state: DomainState, fitted: Any) -> None:
        """`fitted` is None until a refresh has run `fit`."""

    @abstractmethod
    def read(self, member: Evidence) -> Iterator[Reading]:
        """Yield the member's values. A signal that is left out is 0 for every item."""
