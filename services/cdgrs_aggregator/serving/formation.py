"""Group formation (the paper's 4.1 b): groups in which every pair is similar enough."""

from typing import NamedTuple

import numpy as np

from cdgrs.user_context import PeerLists, find_sorted


class Formed(NamedTuple):
    """The members' places in the list of users, and the similarity of the least similar pair."""

    members: list[int]
    similarity: float


def form_groups(keys: np.ndarray, similar: PeerLists, threshold: float, max_size: int) -> list[Formed]:
    """Split users, given their sorted keys and their neighbours among each other.

    Pairs are taken from the most similar down, and join their groups if every pair across the two has a
    positive similarity of at least the threshold. A pair's similarity is the mean of both directions.
    """
    owners, others = similar.owners(), find_sorted(keys, similar.keys)
    pairs, places = np.unique(
        np.minimum(owners, others) * len(keys) + np.maximum(owners, others), False, True
    )
    similarities = np.bincount(places, similar.weights) / 2
    order = np.argsort(-similarities, kind="stable")[: np.count_nonzero(similarities >= threshold)]
    edges = [divmod(pair, len(keys)) for pair in pairs[order].tolist()]

    groups = {user: Formed([user], 1.0) for user in range(len(keys))}
    group_of = list(groups)
    links: dict[int, dict[int, float]] = {user: {} for user in groups}  # The least pair across two groups.
    for (x, y), similarity in zip(edges, similarities[order].tolist(), strict=True):
        links[x][y] = links[y][x] = similarity

    for x, y in edges:
        a, b = group_of[x], group_of[y]
        if b not in links[a] or len(groups[a].members) + len(groups[b].members) > max_size:
            continue
        joining = groups.pop(b)
        least = min(groups[a].similarity, joining.similarity, links[a][b])
        groups[a] = Formed(groups[a].members + joining.members, least)
        for member in joining.members:
            group_of[member] = a
        _join_links(links, a, b)
    return list(groups.values())


def _join_links(links: dict[int, dict[int, float]], a: int, b: int) -> None:
    """Leave group a linked only to the groups that both a and b were linked to."""
    of_a, of_b = links[a], links.pop(b)
    for gone, others in ((a, of_a), (b, of_b)):
        for other in others.keys() - {a, b}:
            del links[other][gone]
    links[a] = {other: min(of_a[other], of_b[other]) for other in of_a.keys() & of_b.keys()}
    for other, least in links[a].items():
        links[other][a] = least
