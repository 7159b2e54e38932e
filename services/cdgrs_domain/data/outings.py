"""Visits made together. Each member's record has such a visit under the same key."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

VISIT = np.dtype([("key", "<u8"), ("item", "<i4")])


class Outing(NamedTuple):
    """A party of two or more users, by key and in order, and a place where it has been."""

    party: tuple[int, ...]
    item: int


class JointHistory(NamedTuple):
    """An entry for each member and each place where they went with another member, in order of member."""

    members: np.ndarray  # the member's position in the group
    items: np.ndarray
    company: np.ndarray  # the most members who were on one such visit, themselves included

    def places(self, least_members: int = 2) -> np.ndarray:
        """Return the items that at least so many of the members visited at once."""
        return np.unique(self.items[self.company >= least_members])


class Outings:
    """Each user's visits that may have been in company, as the bytes of VISIT entries."""

    def __init__(self) -> None:
        self._visits: dict[int, bytes] = {}

    @classmethod
    def of(cls, outings: Iterable[Outing]) -> Self:
        visits = defaultdict(list)
        for number, (party, item) in enumerate(outings):
            for user in party:
                visits[user].append((number, item))
        result = cls()
        result.update({user: np.array(own, VISIT).tobytes() for user, own in visits.items()})
        return result

    def update(self, visits: Mapping[int, bytes]) -> None:
        """Replace the visits of some users, by key."""
        for user, own in visits.items():
            if own:
                self._visits[user] = own
            else:
                self._visits.pop(user, None)

    def joint_history(self, user_keys: Sequence[int]) -> JointHistory | None:
        """Return where two or more of these users went together, or None if none of them ever did."""
        if sum(user in self._visits for user in user_keys) < 2:
            return None
        members, visits = self._read(user_keys)
        _, of_visit, sizes = np.unique(visits["key"], return_inverse=True, return_counts=True)
        if len(sizes) == len(visits):
            return None
        company = sizes[of_visit]
        largest_first = np.argsort(-company, kind="stable")[: np.count_nonzero(company > 1)]
        _, first = np.unique((members << 32 | visits["item"])[largest_first], return_index=True)
        kept = largest_first[first]
        return JointHistory(members[kept], visits["item"][kept].astype(np.int64), company[kept])

    def listed(self, item_places: np.ndarray) -> list[Outing]:
        """Return every distinct outing, in order, with its item's row replaced by `item_places` of it."""
        users = sorted(self._visits)
        members, visits = self._read(users)
        parties = defaultdict(list)
        for member, visit in zip(members.tolist(), visits.tolist(), strict=True):
            parties[visit].append(users[member])
        joint = ((party, item) for (_, item), party in parties.items() if len(party) > 1)
        return sorted({Outing(tuple(party), int(item_places[item])) for party, item in joint})

    def _read(self, user_keys: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Return these users' visits, each with its user's position among them."""
        own = [self._visits.get(user, b"") for user in user_keys]
        members = np.arange(len(own)).repeat([len(visits) // VISIT.itemsize for visits in own])
        return members, np.frombuffer(b"".join(own), VISIT)
