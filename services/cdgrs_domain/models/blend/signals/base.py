"""What defines a signal. Scoring, calibration and explanation all read this one definition."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from cdgrs.user_context import Sources
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models.base import Cause, People
from cdgrs_domain.models.blend.signals.values import Values
from cdgrs_domain.models.neighbours import NOBODY, Neighbours, covisit
from cdgrs_domain.models.state import DomainState


class Sign(Enum):
    """The sign that calibration may give a signal's weight."""

    ANY = 0
    POSITIVE = 1


class Prior(NamedTuple):
    """A signal's weights before any calibration, and the point that calibration is drawn toward."""

    cold: float  # for a member without history in this domain
    warm: float  # for one with some
    slope: float = 0.0  # how the latter changes with the log of that history


@dataclass(frozen=True, eq=False)
class Signal:
    """One term of a member's score. Its weights are stored under its name."""

    name: str
    prior: Prior
    cause: Cause
    sign: Sign = Sign.ANY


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

    def __init__(self, matrix: Matrix, person: People) -> None:
        self.matrix = matrix
        self.rows, self.context = person
        self.items, self.values = matrix.by_user.line(person.rows[0])

    @cached_property
    def covisitors(self) -> Neighbours:
        return covisit(self.matrix, self.rows) if self.rows[0] >= 0 else NOBODY


class TrainingData(NamedTuple):
    """What a signal is fitted to. The factors have a row for each item, and the sources one for each user."""

    matrix: Matrix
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
