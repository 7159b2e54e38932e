"""Group formation (the paper's 4.1 b): groups in which every pair is similar enough."""

from typing import NamedTuple

import numpy as np

from cdgrs.user_context import PeerLists, find_sorted


class SimilarGroup(NamedTuple):
    """The members' places in the list of users, and the similarity of the least similar pair."""

    members: list[int]
    similarity: float


def form_groups(keys: np.ndarray, similar: PeerLists, threshold: float, max_size: int) -> list[SimilarGroup]:
    """Split users, given their sorted keys and their neighbours among each other.

    Pairs are taken from the most similar down, and join their groups if every pair across the two has a
    positive similarity of at least the threshold. A pair's similarity is the mean of both directions.
    """
    owners, others = similar.owners(), find_sorted(keys, similar.keys)
    pair_numbers = np.minimum(owners, others) * len(keys) + np.maximum(owners, others)
    pairs, places = np.unique(pair_numbers, return_inverse=True)
    # similarity(x, y) = (s(x → y) + s(y → x)) / 2, where a direction that is not listed counts as 0
    similarities = np.bincount(places, similar.weights) / 2
    order = np.argsort(-similarities, kind="stable")[: np.count_nonzero(similarities >= threshold)]
    xs, ys = np.divmod(pairs[order], len(keys))
    group_of = np.array(_join(len(keys), xs, ys, max_size))

    least, inside = np.ones(len(keys)), group_of[xs] == group_of[ys]
    np.minimum.at(least, group_of[xs[inside]], similarities[order][inside])
    return [
        SimilarGroup(np.flatnonzero(group_of == group).tolist(), float(least[group]))
        for group in np.unique(group_of)
    ]


def _join(n_users: int, xs: np.ndarray, ys: np.ndarray, max_size: int) -> list[int]:
    """Return each user's group. Sets of users are the bits of an integer, as links can number millions."""
    members = [1 << user for user in range(n_users)]
    linked_to_all = [0] * n_users
    for x, y in zip(map(int, xs), map(int, ys), strict=True):
        linked_to_all[x] |= members[y]
        linked_to_all[y] |= members[x]

    group_of = list(range(n_users))
    for x, y in zip(xs, ys, strict=True):
        a, b = group_of[x], group_of[y]
        if members[b] & linked_to_all[a] == members[b] and (members[a] | members[b]).bit_count() <= max_size:
            members[a] |= members[b]
            linked_to_all[a] &= linked_to_all[b]
            group_of = [a if group == b else group for group in group_of]
    return group_of
