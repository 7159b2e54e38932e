"""The `ctr` model as it answers queries."""

import dataclasses
from functools import partial

import numpy as np

from cdgrs.user_context import UserContext
from cdgrs_domain.data.matrix import interest
from cdgrs_domain.models.base import SIMILAR_USERS, TOPICS, Basis, Model, Pairs, Scoring, UserBatch
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.popular.model import Popular
from cdgrs_domain.models.scores import Softmax, rule_out
from cdgrs_domain.models.state import DomainState


class Ctr(Model):
    """Items rank by u · v, with u folded in from the member's newest ratings.

    The factors model likes, not stars, so stars are the baseline's in this domain. A member without a
    vector, and everyone before the first refresh, gets the most liked items.
    """

    def __init__(self, state: DomainState) -> None:
        self._ratings, self._vacant = state.ratings, state.vacant
        self._space = state.topics
        self._baseline = state.baseline
        self._popular = Popular(state)

    def score(self, person: UserBatch) -> Scoring:
        matrix, space, fallback = self._ratings.matrix, self._space, self._popular.score(person)
        stars = fallback.stars._replace(offset=float(self._baseline.user_biases(matrix, _alone(person))[0]))
        items, values = matrix.by_user.line(person.rows[0])
        if space is None or not (vector := space.user_vector(items, interest(values))).any():
            return dataclasses.replace(fallback, stars=stars)
        logits = space.scores(vector, matrix.n_items)
        # logit_j = sharpness · (u · v_j) / max_j |u · v_j|
        logits *= SETTINGS.sharpness / max(np.abs(logits).max(), SETTINGS.least_divisor)
        has_text = space.model.n_topics > 0
        scoring = Scoring(
            scores=Softmax(rule_out(logits, self._vacant)),
            stars=stars,
            bases=(Basis.OWN_RATINGS, Basis.ITEM_TEXT) if has_text else (Basis.OWN_RATINGS,),
            causes=(TOPICS if has_text else SIMILAR_USERS,),
            explain=lambda items: logits[None, items],
            nbytes=logits.nbytes,
            topic_words=partial(space.shared_topic_words, vector),
        )
        return self._popular.impressions.added_to(scoring, logits)

    def predict(self, people: UserBatch, pairs: Pairs) -> np.ndarray:
        return self._baseline.predict(self._ratings.matrix, _alone(people), pairs)


def _alone(people: UserBatch) -> UserBatch:
    return people._replace(context=UserContext.none(len(people.rows)))
