"""Predicted ratings for pairs of a user and an item."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.data.listings import RATING
from cdgrs_domain.models.base import Basis, Pairs, UserBatch
from cdgrs_domain.models.votes import own_values
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.scored_members import ScoredMember


def predict(
    domain: Domain, model: str, people: UserBatch, users: np.ndarray, items: np.ndarray
) -> np.ndarray:
    """Return ratings within the scale, where `users` are places among the people. An own rating stands."""
    order = np.argsort(users, kind="stable")
    pairs = Pairs(np.searchsorted(users[order], np.arange(len(people.rows) + 1)), items[order])
    guessed = domain.view(people.context.generation).model(model).predict(people, pairs)
    own, units = own_values(domain.ratings.matrix, people.rows, *pairs), np.empty(len(order))
    units[order] = np.where(own >= 0, own, guessed)
    return domain.scale.to_ratings(units)


def unfounded(domain: Domain, members: Sequence[ScoredMember], items: np.ndarray) -> np.ndarray:
    """Return items × members: whether the predicted rating is a default, as neither has any rating here."""
    marks = np.zeros((len(items), len(members)), bool)
    if not (unrated := domain.ratings.matrix.items.counts[items] == 0).any():
        return marks
    unrated_anywhere = unrated & np.isnan(domain.view().state.traits.listings[items, RATING])
    for number, scored in enumerate(members):
        if not (scored.history_values >= 0).any():
            marks[:, number] = unrated_anywhere if Basis.OUTSIDE_RATINGS in scored.scoring.bases else unrated
    return marks
