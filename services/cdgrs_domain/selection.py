"""The largest few of many values."""

import numpy as np
from numba import njit

_BUCKETS = 512


@njit(cache=True, nogil=True)
def largest_positive(values: np.ndarray, k: int) -> np.ndarray:
    """Return the places of the `k` largest positive values, ascending. Among equals, the first win.

    A histogram finds the bucket that the k-th value lies in, so that only that bucket is sorted.
    """
    top = np.float32(0)
    for value in values:
        top = max(top, value)
    if top <= 0:
        return np.zeros(0, np.int64)
    stretch = (_BUCKETS - 1) / np.float64(top)
    counts = np.zeros(_BUCKETS, np.int64)
    for value in values:
        if value > 0:
            counts[int(value * stretch)] += 1
    bucket, above = _BUCKETS - 1, 0
    while bucket > 0 and above + counts[bucket] < k:
        above += counts[bucket]
        bucket -= 1

    # Keep the best of that bucket, in descending order, by insertion.
    wanted = min(k - above, counts[bucket])
    best, held = np.zeros(wanted + 1, np.float32), 0
    for value in values:
        if value > 0 and int(value * stretch) == bucket and (held < wanted or value > best[wanted - 1]):
            place = held
            while place > 0 and best[place - 1] < value:
                best[place] = best[place - 1]
                place -= 1
            best[place] = value
            held = min(held + 1, wanted)
    least = best[wanted - 1] if wanted else np.float32(0)
    ties = 0
    for place in range(wanted):
        ties += best[place] == least

    chosen, found = np.zeros(above + wanted, np.int64), 0
    for place, value in enumerate(values):
        if value > least or (value == least and ties > 0):
            ties -= value == least
            chosen[found] = place
            found += 1
    return chosen


def best(candidates: np.ndarray, values: np.ndarray, tie_breaks: list[np.ndarray], k: int) -> np.ndarray:
    """Return the `k` candidates with the largest values, in order. Then the larger tie-break wins.

    `values` and each tie-break are indexed by candidate.
    """
    own = values[candidates]
    if len(own) > 4 * k:
        kept = own >= np.partition(own, len(own) - k)[len(own) - k]
        candidates, own = candidates[kept], own[kept]
    if len(own) > 8 * k and tie_breaks:  # Most of these tie for the last places.
        tied = own == own.min()
        last = best(candidates[tied], tie_breaks[0], tie_breaks[1:], k)
        candidates = np.concatenate([candidates[~tied], last])
    order = np.lexsort([-key[candidates] for key in (*reversed(tie_breaks), values)])
    return candidates[order[:k]]
