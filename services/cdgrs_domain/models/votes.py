"""Weighted sums over neighbours' ratings."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numba.extending import register_jitable

from cdgrs_domain.data.matrix import Matrix, interest

_HISTORY_DAMPING = 3.0


class Voters(NamedTuple):
    """For each of several users, their neighbours' rows and weights. A neighbour at row -1 is passed over."""

    offsets: np.ndarray
    rows: np.ndarray
    weights: np.ndarray


@register_jitable
def history_damping(lengths: Any) -> Any:
    """Return (n + 3)^-½: what each like counts from a user with n items, so that the busiest do not rule."""
    return 1 / np.sqrt(lengths + _HISTORY_DAMPING)


@njit(cache=True, nogil=True)
def vote(matrix: Matrix, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return for each item Σ weight(y) · interest(y, item) · history_damping(y)."""
    lines, votes = matrix.by_user, np.zeros(len(matrix.by_item.start), np.float32)
    for n, row in enumerate(rows):
        if row >= 0:
            weight = weights[n] * history_damping(lines.length[row])
            for place in range(lines.start[row], lines.start[row] + lines.length[row]):
                votes[lines.indices[place]] += weight * interest(lines.values[place])
    return votes


@njit(cache=True, nogil=True, error_model="numpy")
def deviations(
    matrix: Matrix, voters: Voters, item_offsets: np.ndarray, items: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return Eq. 8's sums for some items of each user: Σ sim·(r − the neighbour's mean), and Σ sim.

    Both are over the neighbours who rated the item. The item -1 has none.
    """
    lines, tally = matrix.by_user, matrix.users
    sums = np.zeros((len(matrix.by_item.start) + 1, 2), np.float32)
    totals, masses = np.empty(len(items), np.float32), np.empty(len(items), np.float32)
    for user in range(len(item_offsets) - 1):
        for pair in range(item_offsets[user], item_offsets[user + 1]):
            sums[items[pair], 0] = sums[items[pair], 1] = 0
        for voter in range(voters.offsets[user], voters.offsets[user + 1]):
            row, weight = voters.rows[voter], voters.weights[voter]
            if row < 0:
                continue
            mean = tally.means[row]
            for place in range(lines.start[row], lines.start[row] + lines.length[row]):
                if lines.values[place] >= 0:
                    sums[lines.indices[place], 0] += weight * (lines.values[place] - mean)
                    sums[lines.indices[place], 1] += weight
        for pair in range(item_offsets[user], item_offsets[user + 1]):
            totals[pair], masses[pair] = sums[items[pair], 0], sums[items[pair], 1]
    return totals, masses


@njit(cache=True, nogil=True)
def own_values(matrix: Matrix, rows: np.ndarray, item_offsets: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Return each user's own rating or visits for some items, and NaN where they have neither."""
    lines, found = matrix.by_user, np.full(len(items), np.nan, np.float32)
    own = np.full(len(matrix.by_item.start) + 1, np.nan, np.float32)
    for user, row in enumerate(rows):
        if row >= 0:
            places = range(lines.start[row], lines.start[row] + lines.length[row])
            for place in places:
                own[lines.indices[place]] = lines.values[place]
            for pair in range(item_offsets[user], item_offsets[user + 1]):
                found[pair] = own[items[pair]]
            for place in places:
                own[lines.indices[place]] = np.nan
    return found
