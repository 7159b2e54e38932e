"""Visits in a split: as what is held out where nothing is rated, and as a way for it to leak."""

from collections.abc import Sequence, Set

import numpy as np

from cdgrs.client import Visit
from cdgrs.visit_ids import given_micros
from cdgrs_cli.evaluation.ratings import DomainRatings

VISITED_SCALE = (1.0, 5.0)
"""Of a domain without ratings. A first visit stands for its highest rating."""


def first_visits(visits: Sequence[Visit]) -> tuple[DomainRatings, np.ndarray]:
    """Return each member's first visit to each place as a rating, and for each the number of that visit."""
    ordered = sorted(visits, key=given_micros)
    numbers: dict[tuple[str, str], int] = {}
    for number, visit in enumerate(ordered):
        for member in visit.member_ids:
            numbers.setdefault((member, visit.item_id), number)
    ratings = DomainRatings(
        np.array([member for member, _ in numbers], object),
        np.array([item for _, item in numbers], object),
        np.full(len(numbers), VISITED_SCALE[1]),
        np.array([given_micros(ordered[number]) for number in numbers.values()], np.int64),
    )
    return ratings, np.array(list(numbers.values()), np.intp)


def visits_to_learn_from(
    visits: Sequence[Visit], hidden: DomainRatings, cold_users: Set[str], cut_off: int | None
) -> list[Visit]:
    """Leave out visits after the cut-off, with a cold user, or with a member whose rating there is hidden.

    The whole visit goes: that a member's companions went there would give the place away too.
    """
    pairs = set(zip(hidden.users, hidden.items, strict=True))
    return [
        visit
        for visit in visits
        if (cut_off is None or given_micros(visit) <= cut_off)
        and not any(member in cold_users or (member, visit.item_id) in pairs for member in visit.member_ids)
    ]
