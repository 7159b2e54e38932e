"""Predicted ratings for pairs of a user and an item."""

import numpy as np

from cdgrs_domain.models.base import Pairs, UserBatch
from cdgrs_domain.models.votes import own_values
from cdgrs_domain.serving.domain import Domain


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
