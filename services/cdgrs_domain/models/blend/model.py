"""The `blend` model as it answers queries."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.matrix import interest
from cdgrs_domain.models.base import (
    NEARBY,
    OUTSIDE_RATING,
    TAGS,
    TOPICS,
    Basis,
    Cause,
    Model,
    Pairs,
    Scoring,
    Stars,
    UserBatch,
)
from cdgrs_domain.models.blend.enjoyment import Enjoyment
from cdgrs_domain.models.blend.signals.base import Evidence, Reading
from cdgrs_domain.models.blend.signals.friends import FRIENDS_VOTE
from cdgrs_domain.models.blend.signals.table import READERS
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.blend.weights import COLUMN, row_shares, weight_table
from cdgrs_domain.models.neighbours import covisit
from cdgrs_domain.models.scores import Softmax, rule_out
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense, Values


class _Term(NamedTuple):
    """One part of the log of a member's scores."""

    cause: Cause
    values: Values
    weight: float


class Blend(Model):
    """The chance that an item is a member's next like: the softmax of Σ weight · signal.

    Some signals tell whether they would go, and others whether they would enjoy it, so the score is the
    product of those two chances. Stars are the baseline's, shifted by the member's enjoyment.
    """

    follows_outings = True
    reads_home = True

    def __init__(self, state: DomainState, fitted: BlendFit | None) -> None:
        fitted = fitted or BlendFit()
        self.enjoyment = Enjoyment(state, fitted.main_topics, fitted.enjoyment_weights)
        self._state = state
        self._readers = [reader(state, fitted.parts.get(name)) for name, reader in READERS.items()]
        self._weights = weight_table(fitted.weights)

    def evidence(self, person: UserBatch) -> Evidence:
        return Evidence(self._state.ratings.matrix, person, self.enjoyment)

    def read(self, member: Evidence) -> list[Reading]:
        """Return a member's values of every signal that has any."""
        return [reading for reader in self._readers for reading in reader.read(member)]

    def logits(self, member: Evidence, readings: Sequence[Reading]) -> np.ndarray:
        return _total(self._terms(member, readings), member.matrix.n_items)

    def score(self, person: UserBatch) -> Scoring:
        member, baseline = self.evidence(person), self._state.baseline
        readings = self.read(member)
        terms = self._terms(member, readings)
        n_items = member.matrix.n_items
        logits = rule_out(_total(terms, n_items), self._state.vacant)
        scores, terms = Softmax(logits, member.items), _compacted(terms, n_items)
        causes = [term.cause for term in terms]
        return Scoring(
            scores=scores,
            stars=Stars(baseline.usual, member.bias, member.star_shifts),
            bases=_bases(member, readings),
            causes=causes,
            explain=partial(_parts, terms),
            nbytes=sum(term.values.nbytes for term in terms),
            topic_words=self._topic_words(member),
        )

    def predict(self, people: UserBatch, pairs: Pairs) -> np.ndarray:
        matrix = self._state.ratings.matrix
        shifts = self.enjoyment.shifts(matrix, people, covisit(matrix, people.rows), pairs)
        return self._state.baseline.predict(matrix, people, pairs) + shifts

    def _terms(self, member: Evidence, readings: Sequence[Reading]) -> list[_Term]:
        weights = (row_shares(len(member.items)) @ self._weights).tolist()
        return [_Term(reading.cause, reading.values, weights[COLUMN[reading.signal]]) for reading in readings]

    def _topic_words(self, member: Evidence) -> Callable[[int], Sequence[str]]:
        space = self._state.topics
        if space is None:
            return lambda item: ()
        vector = cache(partial(space.user_vector, member.items.copy(), interest(member.values)))
        return lambda item: space.shared_topic_words(vector(), item)


def _total(terms: Sequence[_Term], n_items: int) -> np.ndarray:
    total = np.zeros(n_items, np.float32)
    for term in terms:
        term.values.add_to(total, term.weight)
    return total


def _parts(terms: Sequence[_Term], items: np.ndarray) -> np.ndarray:
    """Return terms × items."""
    parts = np.array([term.values.at(items) for term in terms], np.float32)
    return parts * np.array([[term.weight] for term in terms], np.float32)


def _compacted(terms: Sequence[_Term], n_items: int) -> list[_Term]:
    """Join each cause's large terms, with only the digits that an explanation needs, to spare the cache."""
    kept: list[_Term] = []
    large: dict[Cause, list[_Term]] = {}
    for term in terms:
        (large.setdefault(term.cause, []) if type(term.values) is Dense else kept).append(term)
    joined = {cause: _total(own, n_items).astype(np.float16) for cause, own in large.items()}
    return kept + [_Term(cause, Dense(values), 1.0) for cause, values in joined.items()]


def _bases(member: Evidence, readings: Sequence[Reading]) -> tuple[Basis, ...]:
    causes = [reading.cause for reading in readings]
    by_position = NEARBY in causes
    used = {
        Basis.OWN_RATINGS: len(member.items),
        Basis.OTHER_DOMAINS: any(cause.domain for cause in causes)
        or (by_position and len(member.remote_areas)),
        Basis.ITEM_TEXT: TOPICS in causes or TAGS in causes,
        Basis.FRIENDS: any(reading.signal is FRIENDS_VOTE for reading in readings),
        Basis.POPULARITY: True,
        Basis.OUTSIDE_RATINGS: OUTSIDE_RATING in causes,
        Basis.PROFILE: by_position and member.home,
    }
    return tuple(basis for basis, is_used in used.items() if is_used)
