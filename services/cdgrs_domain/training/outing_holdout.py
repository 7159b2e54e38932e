"""The outings that calibration hides: one of each of some parties."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdgrs.user_context import find_sorted
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.data.outings import Outing
from cdgrs_domain.training.holdout import HoldOut

_MOST_HIDDEN = 500


class HiddenOutings(NamedTuple):
    """`cells` hides all that their members have at those places: ratings and other visits too."""

    hidden: list[Outing]
    visible: list[Outing]
    cells: HoldOut


def hide_outings(matrix: Matrix, outings: Sequence[Outing]) -> HiddenOutings | None:
    """Choose at random, with a fixed seed. Return None if no party has been to two places.

    A place to which a member also went with another party stays, since that outing would give it away.
    """
    parties_there = Counter((user, item) for party, item in outings for user in party)
    places, choices = Counter(party for party, _ in outings), defaultdict(list)
    for party, item in outings:
        if places[party] > 1 and all(parties_there[user, item] == 1 for user in party):
            choices[party].append(Outing(party, item))
    if not choices:
        return None
    random = np.random.default_rng(0)
    drawn = [own[random.integers(len(own))] for own in choices.values()]
    hidden = [drawn[n] for n in random.permutation(len(drawn))[:_MOST_HIDDEN]]
    users = np.concatenate([party_rows(matrix, outing) for outing in hidden])
    items = np.array([item for party, item in hidden for _ in party])
    cells = matrix.compressed().tocoo()
    mask = np.isin(cells.row.astype(np.int64) * matrix.n_items + cells.col, users * matrix.n_items + items)
    held = HoldOut(users[:0], np.unique(users), np.zeros(matrix.n_items, bool), mask)
    return HiddenOutings(hidden, sorted(set(outings).difference(hidden)), held)


def party_rows(matrix: Matrix, outing: Outing) -> np.ndarray:
    """Return the rows of an outing's members, in a matrix whose users are in order of key."""
    return find_sorted(matrix.user_keys, np.array(outing.party, np.uint64))
