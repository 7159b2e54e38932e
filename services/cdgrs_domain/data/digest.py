"""A hash of a domain's ratings and visits, which is equal on replicas that hold the same."""

import numpy as np
from numba import njit

from cdgrs_domain.data.matrix import Matrix


@njit(cache=True, nogil=True)
def digest(matrix: Matrix, item_keys: np.ndarray, rows: np.ndarray) -> np.uint64:
    """Return the exclusive or, over some users' cells, of a hash of user, item and value."""
    lines, total, odd = matrix.by_user, np.uint64(0), np.uint64(0x9E3779B97F4A7C15)
    for row in rows:
        for place in range(lines.start[row], lines.start[row] + lines.length[row]):
            cell = item_keys[lines.indices[place]] + np.uint64(np.int64(lines.values[place] * 2.0**30))
            mixed = (cell * odd ^ matrix.user_keys[row]) * odd
            total ^= (mixed ^ (mixed >> np.uint64(29))) * odd
    return total
