"""Where a group that has gone out together goes next: to places visited by those who went where it did."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.votes import vote
from cdgrs_domain.serving.scored_members import ScoredMember

_WEIGHT = 0.9


def with_outings(
    matrix: Matrix, scored_members: Sequence[ScoredMember], scores: list[np.ndarray]
) -> list[np.ndarray]:
    """Mix members' probabilities with an item-to-item vote from the places that all of them have visited.

    Only visits without a rating count, and they move a member by their share of that member's history.
    """
    if len(scored_members) < 2 or not all(len(scored.visits) for scored in scored_members):
        return scores
    shared = np.flatnonzero(
        np.bincount(np.concatenate([scored.visits for scored in scored_members])) == len(scored_members)
    )
    if not len(shared):
        return scores
    damping = (matrix.by_item.length + 1.0) ** -0.5
    columns = [
        matrix.by_item.line(item)[0][: neighbours.SETTINGS.raters_per_user // 2 // len(shared) + 1]
        for item in shared.tolist()
    ]
    visitors, places = np.unique(np.concatenate(columns), return_inverse=True)
    weights = np.bincount(places, np.repeat(damping[shared], [len(column) for column in columns]))
    weights = weights / np.sqrt(matrix.by_user.length[visitors] + 3)
    votes = vote(matrix, visitors.astype(np.int64), weights.astype(np.float32)) * damping
    votes[shared] = 0
    if not votes.any():
        return scores
    votes = (votes / votes.sum()).astype(np.float32)
    shares = [_WEIGHT * len(scored.visits) / len(scored.history) for scored in scored_members]
    return [(1 - share) * own + share * votes for own, share in zip(scores, shares, strict=True)]
