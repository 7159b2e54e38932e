"""The neighbours behind a recommendation, whom feedback on it credits or debits."""

import numpy as np

from cdgrs.user_context import PeerLists, find_sorted
from cdgrs_domain.data.matrix import Matrix, is_like
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.base import UserBatch

CONTRIBUTORS = 10


def find_contributors(matrix: Matrix, people: UserBatch, item: int) -> PeerLists:
    """Return each person's strongest neighbours, of any kind, among those who liked or visited the item."""
    raters, values = matrix.by_item.line(item)
    fans = matrix.user_keys[raters[is_like(values)]]
    circles = [people.context.merged, people.context.trusted]
    for near in (neighbours.covisit(matrix, people.rows), neighbours.pearson(matrix, people.rows)):
        circles.append(PeerLists(near.offsets, matrix.user_keys[near.rows], near.similarities))
    owners = np.concatenate([circle.owners() for circle in circles])
    keys = np.concatenate([circle.keys for circle in circles])
    weights = (
        np.concatenate([circle.weights for circle in circles]) / len(circles) * (find_sorted(fans, keys) >= 0)
    )
    return PeerLists.summed(len(people.rows), owners, keys, weights).strongest(CONTRIBUTORS)
