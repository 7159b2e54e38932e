"""Where members who have gone out together go next, and how far that replaces their own scores.

The chance of a new place is the softmax of Σ weight · log(1 + vote / mean vote), over three votes:

| Vote     | From                                                       |
|----------|------------------------------------------------------------|
| visitors | The other places of those who went where the members did   |
| routes   | A walk from there, along the places of other parties       |
| parties  | How many parties have gone there                           |
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.matrix import Matrix, is_dislike, of_rows
from cdgrs_domain.data.outings import JointHistory
from cdgrs_domain.models import neighbours
from cdgrs_domain.models.routes import Routes
from cdgrs_domain.models.votes import own_values, vote

_COMPANY_POWER = 3  # An outing of a few of the members says much less about the group than one of them all.
_LEAST_MEAN_VOTE = 1e-20


class OutingWeights(NamedTuple):
    """The defaults hold until a refresh has joint visits to learn from."""

    visitors: float = 1.0
    routes: float = 0.3
    parties: float = 0.3
    first_share: float = 0.25
    """The share of a member's score that follows the outings, after one place with other members."""
    full_share: float = 0.5
    """What that share approaches after many."""

    @classmethod
    def named(cls, stored: Mapping[str, float]) -> "OutingWeights":
        return cls(**{name: stored[name] for name in cls._fields if name in stored})

    def logits(self, votes: np.ndarray) -> np.ndarray:
        return self.visitors * votes[0] + self.routes * votes[1] + self.parties * votes[2]

    def shares(self, places: np.ndarray) -> np.ndarray:
        """Return the share of members with so many places. It is 0 for one who was never along."""
        gap = self.full_share - self.first_share
        return np.where(places > 0, self.full_share - gap / np.sqrt(np.maximum(places, 1)), 0)


@dataclass(frozen=True)
class OutingFit:
    weights: dict[str, float] = field(default_factory=dict)
    routes: Routes | None = None


class OutingEvidence(NamedTuple):
    votes: np.ndarray  # votes × items, as logs
    is_new: np.ndarray  # for each item, whether no member has rated or visited it
    barred: np.ndarray  # the items where all went together, or that a member has rated badly
    places: np.ndarray  # for each member, how many places of the joint history count


class NextOuting:
    """`fit_rows` has each item's place in the fit, or -1. The `vacant` rows stand for no item."""

    def __init__(self, fit: OutingFit, fit_rows: np.ndarray, vacant: np.ndarray) -> None:
        self.weights = OutingWeights.named(fit.weights)
        self._routes, self._fit_rows, self._vacant = fit.routes, fit_rows, vacant

    def evidence(
        self, matrix: Matrix, item_ranks: np.ndarray, rows: np.ndarray, history: JointHistory
    ) -> OutingEvidence | None:
        """Return None if the members' places lead nowhere new.

        A place counts for each member who was along, unless they have rated it badly.
        """
        offsets = history.members.searchsorted(np.arange(len(rows) + 1))
        counts = ~is_dislike(own_values(matrix, rows, offsets, history.items))
        if not counts.any():
            return None
        weights = counts * (history.company / len(rows)) ** _COMPANY_POWER
        starts = np.bincount(history.items, weights, matrix.n_items)
        votes = np.array([_visitors_vote(matrix, item_ranks, starts), *self._parties_votes(starts)])
        _, known, values = matrix.by_user.entries(rows)
        is_new = np.ones(matrix.n_items, bool)
        is_new[known] = is_new[self._vacant] = False
        if not votes[:2].any(where=is_new):
            return None
        means = np.maximum(votes.mean(axis=1, keepdims=True, where=is_new), _LEAST_MEAN_VOTE)
        return OutingEvidence(
            np.log1p(votes / means).astype(np.float32),
            is_new,
            barred=np.concatenate([history.places(len(rows)), known[is_dislike(values)]]),
            places=np.bincount(history.members[counts], minlength=len(rows)),
        )

    def chances(self, evidence: OutingEvidence) -> np.ndarray:
        """Return chances that add up to 1 over the new items. No other gets more than the best of those."""
        logits = self.weights.logits(evidence.votes)
        odds = np.exp(np.minimum(logits - logits.max(where=evidence.is_new, initial=0), 0))
        odds[evidence.barred] = 0
        return odds / odds.sum(where=evidence.is_new)

    def _parties_votes(self, starts: np.ndarray) -> Sequence[np.ndarray]:
        if not self._routes:
            return [np.zeros(len(starts))] * 2
        known = self._fit_rows >= 0
        weights = np.bincount(self._fit_rows[known], starts[known], len(self._routes.parties))
        return [of_rows(vote, self._fit_rows) for vote in (self._routes.walk(weights), self._routes.parties)]


def _visitors_vote(matrix: Matrix, item_ranks: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return an item-to-item vote from weighted places, with both ends damped by √(visitors + 1)."""
    damping, items = (matrix.by_item.length + 1.0) ** -0.5, np.flatnonzero(starts)
    items = items[np.argsort(item_ranks[items])]  # Here and below, replicas must add in the same order.
    most = (neighbours.SETTINGS.raters_per_user / 2 * starts[items] / starts[items].sum()).astype(int) + 1
    columns = [
        matrix.by_item.line(item)[0][:n] for item, n in zip(items.tolist(), most.tolist(), strict=True)
    ]
    rows = np.concatenate(columns)
    _, first, of_visitor = np.unique(matrix.user_keys[rows], return_index=True, return_inverse=True)
    weights = np.bincount(of_visitor, (starts * damping)[items].repeat([len(column) for column in columns]))
    return vote(matrix, rows[first].astype(np.int64), weights.astype(np.float32)) * damping
