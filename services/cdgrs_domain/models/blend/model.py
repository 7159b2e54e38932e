"""The `blend` model as it answers queries."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from cdgrs_domain.data.matrix import Matrix, interest
from cdgrs_domain.models.base import TOPICS, Basis, Model, Pairs, People, Scoring, Stars
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.settings import SETTINGS
from cdgrs_domain.models.blend.signals.base import Evidence, Reading
from cdgrs_domain.models.blend.signals.table import READERS
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.blend.weights import COLUMN, row_shares, weight_table
from cdgrs_domain.models.neighbours import Neighbours, covisit
from cdgrs_domain.models.scores import Softmax
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.votes import Voters, deviations


class Blend(Model):
    """The chance that an item is a member's next like: the softmax of Σ weight · signal.

    Stars are the baseline's, plus a share of how far the member's co-visitors rate the item above what
    its bias explains.
    """

    follows_outings = True

    def __init__(self, state: DomainState, fitted: BlendFit | None) -> None:
        fitted = fitted or BlendFit()
        self._state = state
        self._readers = [reader(state, fitted.parts.get(name)) for name, reader in READERS.items()]
        self._weights = weight_table(fitted.weights)
        self._residual_weight = np.float32(fitted.residual_weight)

    def read(self, member: Evidence) -> list[Reading]:
        """Return a member's values of every signal that has any."""
        return [reading for reader in self._readers for reading in reader.read(member)]

    def score(self, person: People) -> Scoring:
        member = Evidence(self._state.ratings.matrix, person)
        readings = self.read(member)
        weights = (row_shares(len(member.items)) @ self._weights)[[COLUMN[r.signal] for r in readings]]
        logits = np.zeros(member.matrix.n_items, np.float32)
        for reading, weight in zip(readings, weights.tolist(), strict=True):
            reading.values.add_to(logits, weight)
        causes = [reading.cause for reading in readings]
        used = {
            Basis.OWN_RATINGS: len(member.items),
            Basis.OTHER_DOMAINS: any(cause.domain for cause in causes),
            Basis.ITEM_TEXT: TOPICS in causes,
            Basis.POPULARITY: True,
        }
        return Scoring(
            scores=Softmax(logits),
            stars=self._stars(member, person),
            bases=tuple(basis for basis, is_used in used.items() if is_used),
            causes=causes,
            explain=partial(_terms, readings, weights),
            nbytes=sum(reading.values.nbytes for reading in readings),
            topic_words=self._topic_words(member),
        )

    def predict(self, people: People, pairs: Pairs) -> np.ndarray:
        matrix, baseline = self._state.ratings.matrix, self._state.baseline
        shifts = self._residual_weight * residuals(matrix, baseline, covisit(matrix, people.rows), pairs)
        return baseline.predict(matrix, people, pairs) + shifts

    def _stars(self, member: Evidence, person: People) -> Stars:
        matrix, baseline = member.matrix, self._state.baseline
        everything = Pairs.of_one(np.arange(matrix.n_items))
        shifts = self._residual_weight * residuals(matrix, baseline, member.covisitors, everything)
        return Stars(baseline.usual, float(baseline.user_biases(matrix, person)[0]), SparseVector.of(shifts))

    def _topic_words(self, member: Evidence) -> Callable[[int], Sequence[str]]:
        space = self._state.topics
        if space is None:
            return lambda item: ()
        vector = cache(partial(space.user_vector, member.items.copy(), interest(member.values)))
        return lambda item: space.shared_topic_words(vector(), item)


def _terms(readings: Sequence[Reading], weights: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Return readings × items: what each adds to the log of the score."""
    return np.array([reading.values.at(items) for reading in readings], np.float32) * weights[:, None]


def residuals(matrix: Matrix, baseline: Baseline, near: Neighbours, pairs: Pairs) -> np.ndarray:
    """Return Eq. 8's fraction over some neighbours, shrunk, with the item's bias taken out."""
    totals, masses = deviations(matrix, Voters(near.offsets, near.rows, near.similarities), *pairs)
    # (Σ sim · (r − the neighbour's mean) − Σ sim · item bias) / (Σ sim + shrink)
    biases = baseline.at(pairs.items) - np.float32(baseline.mean)
    return (totals - masses * biases) / (masses + np.float32(SETTINGS.residual_shrink))
