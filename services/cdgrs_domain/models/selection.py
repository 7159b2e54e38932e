"""The largest few of many values."""

import numpy as np
from numba import njit

_FEW_TIES = 50
_TIES_PER_PLACE = 4


def largest(values: np.ndarray, k: int) -> np.ndarray:
    """Return the places of the `k` largest values, largest first. Among equals, the first win."""
    return best(np.ones(len(values), bool), [values, -np.arange(len(values))], k)


@njit(cache=True, nogil=True)
def largest_positive(values: np.ndarray, k: int) -> np.ndarray:
    """Return the places of the `k` largest positive values, ascending. Among equals, the first win."""
    places = _contenders(values > 0, values, k)
    surplus = len(places) - k
    if surplus <= 0:
        return places
    kept = np.ones(len(places), np.bool_)
    kept[np.flatnonzero(values[places] == values[places].min())[-surplus:]] = False
    return places[kept]


def best(allowed: np.ndarray, keys: list[np.ndarray], k: int) -> np.ndarray:
    """Return the `k` allowed items with the largest first key, in order. Later keys settle ties."""
    items = _contenders(allowed, keys[0].astype(np.float32, copy=False), k)
    if len(items) > _TIES_PER_PLACE * k + _FEW_TIES and keys[1:]:  # Most of these tie for the last places.
        values = keys[0][items]
        tied = values == values.min()
        allowed = np.zeros_like(allowed)
        allowed[items[tied]] = True
        items = np.concatenate([items[~tied], best(allowed, keys[1:], k)])
    return items[np.lexsort([key[items] for key in reversed(keys)])[: -k - 1 : -1]]


def least_of_best(allowed: np.ndarray, values: np.ndarray, k: int) -> float:
    """Return the k-th largest of the allowed values, of which there must be one."""
    return values[_contenders(allowed, values.astype(np.float32, copy=False), k)].min()


@njit(cache=True, nogil=True)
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
