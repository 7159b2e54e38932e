"""The `blend` model as it answers queries."""

import numpy as np

from cdgrs_domain import neighbours
from cdgrs_domain.memory.matrix import Matrix
from cdgrs_domain.memory.ratings import Ratings
from cdgrs_domain.models.base import Basis, Model, Pairs, People, Scoring, Stars, softmax
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.signals import Signals, weights_for
from cdgrs_domain.sparse_vector import SparseVector
from cdgrs_domain.votes import Voters, deviations

NEIGHBOUR_SHRINK = 2.0
_SHARED_SHRINK = 10


class Blend(Model):
    """The chance that an item is a member's next like: the softmax of the weighted signals.

    Stars are the baseline's, plus how far the member's Pearson neighbours rate the item above it.
    """

    def __init__(
        self,
        ratings: Ratings,
        baseline: Baseline,
        signals: Signals,
        weights: np.ndarray,
        neighbour_shrink: float,
    ) -> None:
        self._ratings = ratings
        self._baseline = baseline
        self._signals = signals
        self._weights = weights
        self._shrink = neighbour_shrink
        self._everything = Pairs.everything(len(baseline.usual))

    def score(self, person: People) -> Scoring:
        matrix, baseline = self._ratings.matrix, self._baseline
        evidence = self._signals.read(matrix, person, self._ratings.users.rows)
        weighed = evidence.weighed(weights_for(self._weights, evidence.history))
        totals, masses = neighbour_residuals(matrix, baseline, person.rows, self._everything)
        used = {
            Basis.OWN_RATINGS: evidence.history,
            Basis.OTHER_DOMAINS: any(cause.domain for cause in weighed.causes),
            Basis.ITEM_TEXT: evidence.text,
            Basis.POPULARITY: True,
        }
        return Scoring(
            scores=softmax(weighed.total()),
            stars=Stars(
                baseline.usual,
                float(baseline.user_biases(matrix, person)[0]),
                SparseVector.of(totals / (masses + self._shrink)),
            ),
            bases=tuple(basis for basis, is_used in used.items() if is_used),
            causes=weighed.causes,
            explain=weighed.parts,
            nbytes=weighed.nbytes,
            topic_words=evidence.topic_words,
        )

    def predict(self, people: People, pairs: Pairs) -> np.ndarray:
        matrix = self._ratings.matrix
        totals, masses = neighbour_residuals(matrix, self._baseline, people.rows, pairs)
        return self._baseline.predict(matrix, people, pairs) + totals / (masses + self._shrink)


def neighbour_residuals(
    matrix: Matrix, baseline: Baseline, rows: np.ndarray, pairs: Pairs
) -> tuple[np.ndarray, np.ndarray]:
    """Return Eq. 8's two sums, with the item's bias taken out and with few shared items counting less."""
    near = neighbours.pearson(matrix, rows)
    weights = (near.similarities * near.shared / (near.shared + _SHARED_SHRINK)).astype(np.float32)
    totals, masses = deviations(matrix, Voters(near.offsets, near.rows, weights), *pairs)
    return totals - masses * (baseline.at(pairs.items) - np.float32(baseline.mean)), masses
