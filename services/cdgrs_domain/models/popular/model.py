"""Scores from the counts of likes, and from first impressions. There is nothing to fit or to set."""

import numpy as np

from cdgrs_domain.models.base import POPULARITY, Basis, Model, Pairs, Scoring, Stars, UserBatch
from cdgrs_domain.models.impressions import Impressions
from cdgrs_domain.models.scores import Softmax, rule_out
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import NO_VALUES


class Popular(Model):
    """An item's score is its share of likes and visits, with one added to each. Stars are its shrunk mean."""

    personal = False

    def __init__(self, state: DomainState) -> None:
        self._baseline = baseline = state.baseline
        logits = np.log1p(state.ratings.matrix.items.likes, dtype=np.float32)
        scoring = Scoring(
            scores=Softmax(rule_out(logits, state.vacant)),
            stars=Stars(baseline.usual, 0.0, NO_VALUES),
            bases=(Basis.POPULARITY,),
            causes=(POPULARITY,),
            explain=lambda items: logits[None, items],
        )
        self.impressions = Impressions(state)
        self._scoring = self.impressions.added_to(scoring, logits)

    def score(self, person: UserBatch) -> Scoring:
        return self._scoring

    def predict(self, people: UserBatch, pairs: Pairs) -> np.ndarray:
        return self._baseline.at(pairs.items)
