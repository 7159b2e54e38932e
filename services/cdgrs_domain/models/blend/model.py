"""The `blend` model as it answers queries."""

import numpy as np

from cdgrs.user_context import NO_FLOATS
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.models.base import Basis, Model, Pairs, People, Scoring, Stars
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.signals import Signals
from cdgrs_domain.models.blend.weights import weights_for
from cdgrs_domain.models.neighbours import NOBODY, Neighbours, covisit
from cdgrs_domain.models.scores import Softmax
from cdgrs_domain.models.sparse_vector import SparseVector
from cdgrs_domain.models.votes import Voters, deviations

NEIGHBOUR_WEIGHT = 0.35
_NEIGHBOUR_SHRINK = np.float32(0.2)


class Blend(Model):
    """The chance that an item is a member's next like: the softmax of the weighted signals.

    Stars are the baseline's, plus `neighbour_weight` times how far the member's co-visitors rate the
    item above what its bias explains.
    """

    def __init__(
        self,
        ratings: Ratings,
        baseline: Baseline,
        signals: Signals,
        weights: np.ndarray,
        neighbour_weight: float,
    ) -> None:
        self._ratings = ratings
        self._baseline = baseline
        self._signals = signals
        self._weights = weights
        self._neighbour_weight = np.float32(neighbour_weight)

    def score(self, person: People) -> Scoring:
        matrix, baseline = self._ratings.matrix, self._baseline
        near = covisit(matrix, person.rows) if person.rows[0] >= 0 else NOBODY
        evidence = self._signals.read(matrix, person, near, self._ratings.users.rows)
        causes, weighed = evidence.weighed(weights_for(self._weights, evidence.history))
        items, shifts = evidence.voted_items, NO_FLOATS
        if len(items):
            shifts = self._neighbour_weight * residuals(matrix, baseline, near, Pairs.of_one(items))
        used = {
            Basis.OWN_RATINGS: evidence.history,
            Basis.OTHER_DOMAINS: any(cause.domain for cause in causes),
            Basis.ITEM_TEXT: evidence.text,
            Basis.POPULARITY: True,
        }
        kept, offset = weighed.compact(), float(baseline.user_biases(matrix, person)[0])
        return Scoring(
            scores=Softmax(weighed.total()),
            stars=Stars(baseline.usual, offset, SparseVector(items, shifts)),
            bases=tuple(basis for basis, is_used in used.items() if is_used),
            causes=causes,
            explain=kept.parts,
            nbytes=kept.nbytes - items.nbytes,
            topic_words=evidence.topic_words,
        )

    def predict(self, people: People, pairs: Pairs) -> np.ndarray:
        matrix, baseline = self._ratings.matrix, self._baseline
        shifts = self._neighbour_weight * residuals(matrix, baseline, covisit(matrix, people.rows), pairs)
        return baseline.predict(matrix, people, pairs) + shifts


def residuals(matrix: Matrix, baseline: Baseline, near: Neighbours, pairs: Pairs) -> np.ndarray:
    """Return Eq. 8's fraction over some neighbours, shrunk, with the item's bias taken out."""
    totals, masses = deviations(matrix, Voters(near.offsets, near.rows, near.similarities), *pairs)
    return (totals - masses * (baseline.at(pairs.items) - np.float32(baseline.mean))) / (
        masses + _NEIGHBOUR_SHRINK
    )
