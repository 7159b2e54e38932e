"""Who is like whom within one domain, found through the items that they share.

Eq. 1 (Pearson) sums over the items that both users rated, and takes each user's mean over all of
their ratings. It is 0 below two shared items, or where either user's shared ratings all equal their mean.
The co-visit similarity is Σ affinity_xi · affinity_yi · raters(i)^-½ over shared items, visits included,
over √((n_x + 5)(n_y + 5)).

A search reads a bounded number of raters, of each item and in all, so its cost
does not grow with the domain. Past that it reads the raters whose keys follow the user's own: a random
sample, and the same one for each item, which keeps the overlaps.
"""

import threading
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs_domain.data.matrix import Matrix, affinity
from cdgrs_domain.models.selection import largest_positive


class NeighbourSettings(NamedTuple):
    neighbours: int = 200
    """How many of the most similar users are kept."""
    raters_per_item: int = 1_000
    """The most raters of one item that a search reads."""
    least_raters_per_item: int = 8
    """The fewest, however long the user's history."""
    raters_per_user: int = 8_000
    """About the most that it reads in all."""
    cap_step: float = 0.9
    """In looking for a cap that meets that limit, each try is at most this share of the last."""
    covisit_damping: int = 5
    """Added to each history's length in the co-visit similarity."""
    noise: float = 1e-6
    """Float32 ratings leave this much where the exact result is 0."""


SETTINGS = NeighbourSettings()

_threads = threading.local()


class Neighbours(NamedTuple):
    """The neighbours of several users: offsets, then each neighbour's row, similarity and shared items."""

    offsets: np.ndarray
    rows: np.ndarray
    similarities: np.ndarray
    shared: np.ndarray


NOBODY = Neighbours(
    np.zeros(2, np.int32), np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros(0, np.int32)
)


def pearson(matrix: Matrix, rows: np.ndarray, overlap_prior: int = 0) -> Neighbours:
    """Return each user's best neighbours by Eq. 1. Only positive similarities count; row -1 has none.

    The best are those with the most Eq. 1 · n / (n + overlap_prior), for n shared items.
    """
    return Neighbours(*_search(matrix, rows, True, overlap_prior, _scratch(matrix.n_users)))


def covisit(matrix: Matrix, rows: np.ndarray) -> Neighbours:
    """Return each user's best neighbours by shared items."""
    return Neighbours(*_search(matrix, rows, False, 0, _scratch(matrix.n_users)))


def _scratch(n_users: int) -> np.ndarray:
    """Return this thread's zeroed sums, which a search leaves zeroed again."""
    if len(getattr(_threads, "sums", ())) <= n_users:
        _threads.sums = np.zeros((n_users + n_users // 8 + 1, 4), np.float32)
    return _threads.sums


@njit(cache=True, nogil=True, error_model="numpy")
def _search(
    matrix: Matrix, rows: np.ndarray, by_pearson: bool, overlap_prior: int, sums: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    offsets = np.zeros(len(rows) + 1, np.int32)
    found = np.empty(len(rows) * SETTINGS.neighbours, np.int64)
    similarities, shared = np.empty(len(found), np.float32), np.empty(len(found), np.int32)
    met, scores = np.empty(len(sums), np.int32), np.empty(len(sums), np.float32)
    lengths, end = matrix.by_user.length, 0
    for n, user in enumerate(rows):
        n_met = _meet(matrix, user, by_pearson, sums, met) if user >= 0 else 0
        for m in range(n_met):
            other = met[m]
            if not by_pearson:
                scores[m] = sums[other, 1] / np.sqrt(
                    np.float32(lengths[user] + SETTINGS.covisit_damping)
                    * np.float32(lengths[other] + SETTINGS.covisit_damping)
                )
            elif sums[other, 0] >= 2 and min(sums[other, 2], sums[other, 3]) > SETTINGS.noise**2:
                similarity = sums[other, 1] / np.sqrt(sums[other, 2] * sums[other, 3])
                scores[m] = min(similarity, 1) if similarity > SETTINGS.noise else 0
            else:
                scores[m] = 0
        merits = scores[:n_met]
        if overlap_prior:
            merits = merits.copy()
            for m in range(n_met):
                merits[m] *= sums[met[m], 0] / (sums[met[m], 0] + overlap_prior)
        for m in largest_positive(merits, SETTINGS.neighbours):
            found[end], similarities[end], shared[end] = met[m], scores[m], sums[met[m], 0]
            end += 1
        offsets[n + 1] = end
        for m in range(n_met):
            for column in range(4):
                sums[met[m], column] = 0
    return offsets, found[:end], similarities[:end], shared[:end]


@njit(cache=True, nogil=True, error_model="numpy")
def _meet(matrix: Matrix, user: int, by_pearson: bool, sums: np.ndarray, met: np.ndarray) -> int:
    """List the users who share an item, with a count and either Σxy, Σx² and Σy² or the co-visit sum."""
    own, columns, means = matrix.by_user, matrix.by_item, matrix.users.means
    items = own.indices[own.start[user] : own.start[user] + own.length[user]]
    cap, n_met = _cap(columns.length, items), 0
    for n, item in enumerate(items):
        value = own.values[own.start[user] + n]
        if by_pearson and value < 0:
            continue
        x = value - means[user]
        start, length = columns.start[item], columns.length[item]
        weight = np.float32(affinity(value) / np.sqrt(length))
        first = _place(columns.indices[start : start + length], matrix.user_keys, user) if length > cap else 0
        for step in range(first, first + min(length, cap)):
            place = start + (step - length if step >= length else step)
            other = columns.indices[place]
            if other == user or (by_pearson and columns.values[place] < 0):
                continue
            met[n_met] = other
            n_met += sums[other, 0] == 0
            sums[other, 0] += 1
            if by_pearson:
                y = columns.values[place] - means[other]
                sums[other, 1] += x * y
                sums[other, 2] += x * x
                sums[other, 3] += y * y
            else:
                sums[other, 1] += weight * affinity(columns.values[place])
    return n_met


@njit(cache=True, nogil=True)
def _cap(raters: np.ndarray, items: np.ndarray) -> int:
    """Return how many raters to read of each item."""
    cap = SETTINGS.raters_per_item
    while cap > SETTINGS.least_raters_per_item:
        total = 0
        for item in items:
            total += min(raters[item], cap)
        if total <= SETTINGS.raters_per_user:
            break
        cap = min(
            int(cap * SETTINGS.cap_step),
            max(cap * SETTINGS.raters_per_user // total, SETTINGS.least_raters_per_item),
        )
    return cap


@njit(cache=True, nogil=True)
def _place(raters: np.ndarray, keys: np.ndarray, user: int) -> int:
    low, high = 0, len(raters)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[raters[middle]] < keys[user] else (low, middle)
    return low


@njit(cache=True, nogil=True)
def count_shared(matrix: Matrix, rows: np.ndarray, offsets: np.ndarray, peers: np.ndarray) -> np.ndarray:
    """Return how many items each user and each of their peers have both rated: Eq. 5's numerator."""
    lines = matrix.by_user
    counts, rater = np.zeros(len(peers), np.int32), np.full(len(matrix.by_item.start), -1, np.int32)
    for n, user in enumerate(rows):
        if user < 0:
            continue
        for place in range(lines.start[user], lines.start[user] + lines.length[user]):
            if lines.values[place] >= 0:
                rater[lines.indices[place]] = user
        for pair in range(offsets[n], offsets[n + 1]):
            peer, count = peers[pair], 0
            if peer >= 0:
                for place in range(lines.start[peer], lines.start[peer] + lines.length[peer]):
                    count += (rater[lines.indices[place]] == user) & (lines.values[place] >= 0)
            counts[pair] = count
    return counts
