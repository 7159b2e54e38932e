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


def best(allowed: np.ndarray, keys: list[np.ndarray], k: int) -> np.ndarray:
    """Return the `k` allowed items with the largest first key, in order. Later keys settle ties."""
    items = _contenders(allowed, keys[0].astype(np.float32, copy=False), k)
    if len(items) > 4 * k + 50 and keys[1:]:  # Most of these tie for the last places.
        values = keys[0][items]
        tied = values == values.min()
        allowed = np.zeros_like(allowed)
        allowed[items[tied]] = True
        items = np.concatenate([items[~tied], best(allowed, keys[1:], k)])
    return items[np.lexsort([key[items] for key in reversed(keys)])[: -k - 1 : -1]]


@njit(cache=True)
def _contenders(allowed: np.ndarray, values: np.ndarray, k: int) -> np.ndarray:
    """Return the allowed items whose value is at least the k-th largest, found with a heap of k values."""
    heap, found, n_found = np.full(k, -np.inf, np.float32), np.empty(len(values), np.int64), 0
    least = heap[0]
    for item, value in enumerate(values):
        if value >= least and allowed[item]:
            found[n_found] = item
            n_found += 1
            place, child = 0, 1
            while child < k:
                child += child + 1 < k and heap[child + 1] < heap[child]
                if heap[child] >= value:
                    break
                heap[place] = heap[child]
                place, child = child, 2 * child + 1
            heap[place] = value
            least = heap[0]
    kept = 0
    for item in found[:n_found]:
        found[kept] = item
        kept += values[item] >= least
    return found[:kept]
