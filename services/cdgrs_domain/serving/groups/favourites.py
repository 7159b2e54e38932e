"""Members' own favourites: which of a page's items they are, and the one that leads on somebody's turn."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from cdgrs.giving_way import favourite_count, whose_turn
from cdgrs_domain.models.selection import least_of_best
from cdgrs_domain.serving.chains import Choose
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup


class Turns:
    """A saved group's turns in one list.

    `group` has the items that could come first. `speakers` are the members who have a say, as places among
    all members, and `own_scores` are theirs, without what the group does together.
    """

    def __init__(
        self, group: ScoredGroup, own_scores: Sequence[np.ndarray], speakers: np.ndarray, waits: Sequence[int]
    ) -> None:
        self._group = group
        self._own_scores = own_scores
        self._speakers = speakers.tolist()
        self._count = favourite_count(sum(map(np.count_nonzero, group.tiers)) + len(group.served))
        is_due = waits and self._count and not len(group.served)
        self._due = whose_turn(np.array(waits)[speakers]) if is_due else None

    def leading(self, choose: Choose) -> Choose:
        """Return `choose`, but with the pick of the member whose turn it is before its list."""

        def pick_first(candidates: np.ndarray, k: int) -> Choice:
            choice, pick = choose(candidates, k), self._pick
            if pick is None or not candidates[pick.items[0]]:
                return choice
            others = choice.items != pick.items[0]
            return Choice(*(np.append(own, rest[others])[:k] for own, rest in zip(pick, choice, strict=True)))

        return choose if self._due is None else pick_first

    def first_for(self, page: np.ndarray) -> int | None:
        """Return the member for whom a page's first item was picked."""
        if self._due is None or self._pick is None or not np.array_equal(page[:1], self._pick.items):
            return None
        return self._speakers[self._due]

    def favourite_places(self, page: np.ndarray) -> Iterator[tuple[int, list[int]]]:
        """Yield each member with the places of their favourites on a page. Earlier pages' items compete."""
        candidates = np.logical_or.reduce(self._group.tiers)
        candidates[self._group.served] = True
        for member, scores in zip(self._speakers, self._own_scores, strict=True) if self._count else ():
            least = least_of_best(candidates, scores, self._count)
            yield member, (scores[page] >= least).nonzero()[0].tolist()

    @cached_property
    def _pick(self) -> Choice | None:
        """The item, out of the better half of that member's favourites, that suits the group best.

        If somebody is expected to dislike each of those, it comes from the other half. If that holds there
        too, the better half stands: else a member with the opposite taste would never get a turn.
        """
        if self._due is None:
            return None
        group = self._group
        favourites, acceptable = group.top(self._own_scores[self._due], self._count).items, group.acceptable()
        better, other = np.array_split(favourites, 2)
        offered = np.zeros_like(acceptable)
        offered[other if acceptable[other].any() and not acceptable[better].any() else better] = True
        return group.among(offered).top(group.mean(group.scores), 1, floor=True)
