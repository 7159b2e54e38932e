"""What each cause gave to some items' scores, and through which members."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.data.matrix import is_like
from cdgrs_domain.models.base import DISTANCE, OWN_HISTORY, POPULARITY, Cause
from cdgrs_domain.serving.groups.scored_group import ScoredGroup
from cdgrs_domain.serving.scored_members import ScoredMember

_MEMBERS_TRIED = 3


class Shares:
    """Each cause's share of all that raised an item's score.

    A member counts by their weight and, where scores are probabilities, by their part of the item's mean.
    An item that nothing raised is there by popularity, which settles ties.
    """

    def __init__(self, group: ScoredGroup, items: np.ndarray, in_stars: bool) -> None:
        says = np.repeat(group.weights[:, None], len(items), axis=1)
        if not in_stars:
            says *= np.array([scores[items] for scores in group.scores]) + 1e-30
        causes = {POPULARITY: 0}
        rows, parts = [], []
        for scored, guesses, scores in zip(group.scored_members, group.guesses, group.scores, strict=True):
            own_causes, own_parts = _member_parts(scored, guesses, scores, items)
            if group.closeness is not None:
                own_causes, own_parts = (
                    [*own_causes, DISTANCE],
                    np.vstack([own_parts, group.closeness[items]]),
                )
            rows.append([causes.setdefault(cause, len(causes)) for cause in own_causes])
            parts.append(own_parts)
        # causes × members × items
        by_member = np.zeros((len(causes), *says.shape))
        members = np.arange(len(rows)).repeat([len(own) for own in rows])
        np.add.at(by_member, (np.concatenate(rows), members), np.concatenate(parts))
        by_member *= says
        totals = np.maximum(by_member.sum(axis=1), 0)
        totals[0] += ~totals.any(axis=0)
        shares = (totals / totals.sum(axis=0)).T
        self._causes, self._by_member = list(causes), by_member
        self._shares, self._order = shares.tolist(), np.argsort(-shares, axis=1, kind="stable").tolist()

    def of(self, place: int) -> list[tuple[Cause, float]]:
        """Return the causes that raised the item at a place, with their shares, largest first."""
        shares = self._shares[place]
        return [(self._causes[n], shares[n]) for n in self._order[place] if shares[n] > 0]

    def members(self, place: int, cause: Cause) -> dict[int, float]:
        """Return the few members whose scores a cause raised most, in order, with what it gave each."""
        parts = self._by_member[self._causes.index(cause), :, place].tolist()
        raised = [member for member, part in enumerate(parts) if part > 0]
        raised.sort(key=parts.__getitem__, reverse=True)
        return {member: parts[member] for member in raised[:_MEMBERS_TRIED]}


def _member_parts(
    scored: ScoredMember, guesses: np.ndarray, scores: np.ndarray, items: np.ndarray
) -> tuple[Sequence[Cause], np.ndarray]:
    parts = scored.scoring.explain(items)
    if scores is guesses:
        return scored.scoring.causes, parts
    # Their own history, or the group's, has replaced some of the model's score. Only a like raises it.
    tried = np.isin(items, scored.history)
    own = np.where(tried, 1, 1 - guesses[items] / (scores[items] + 1e-30)).clip(0, 1)
    size = np.maximum(np.maximum(parts, 0).sum(axis=0), 1)
    size[tried] *= is_like(scored.history_values[scored.history.searchsorted(items[tried])])
    return [*scored.scoring.causes, OWN_HISTORY], np.vstack([parts * (1 - own), own * size])
