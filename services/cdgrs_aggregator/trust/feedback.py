"""Users' verdicts on recommendations, and the neighbours that each one credits or debits."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cdgrs.storage.packing import STORED_AS
from cdgrs.user_context import find_sorted
from cdgrs_aggregator.trust.reputation import with_feedback

_LEAST_TRUST = 0.1  # A neighbour without a trust edge still votes; their factor starts from this.


class Place(NamedTuple):
    domain: str
    item_id: str


@dataclass(frozen=True)
class Verdict:
    """One user's feedback on a place, given on some answer. Its stored form is this class, packed."""

    answer_id: str
    domain: str
    item_id: str
    good: bool
    contributors: list[int] = field(metadata={STORED_AS: "backers"})
    cell: str = ""  # the kind of answer that it counts for
    givers: int = 1  # how many members it was given for at once
    chosen: bool = False  # It is no verdict but a group's choice, which credits as a good one does.

    @property
    def place(self) -> Place:
        return Place(self.domain, self.item_id)


class Credit(NamedTuple):
    """One user's verdicts, counted by the neighbour's key."""

    keys: np.ndarray
    good: np.ndarray
    bad: np.ndarray


def count_credit(verdicts: Collection[Verdict]) -> Credit:
    contributors = np.array([key for verdict in verdicts for key in verdict.contributors], np.uint64)
    good = np.array([verdict.good for verdict in verdicts for _ in verdict.contributors], float)
    keys, places = np.unique(contributors, return_inverse=True)
    return Credit(keys, np.bincount(places, good), np.bincount(places, 1 - good))


def apply_credit(
    keys: np.ndarray, trust: np.ndarray, credit: Credit
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return a user's trust edges with their feedback, and the factor by which each credited one moved."""
    places = find_sorted(credit.keys, keys)
    before = np.zeros(len(credit.keys))
    before[places[places >= 0]] = trust[places >= 0]
    # factor = with_feedback(f) / f, where f = max(τ, the least trust)
    after, floor = with_feedback(before, credit.good, credit.bad), np.maximum(before, _LEAST_TRUST)
    return (
        np.concatenate([keys[places < 0], credit.keys]),
        np.concatenate([trust[places < 0], after]),
        with_feedback(floor, credit.good, credit.bad) / floor,
    )
