"""First impressions: what ranks an item until people here have rated it. Every model but `paper` adds them.

Each is 0 for the usual item, and for one of which that thing is unknown.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.listings import FULLNESS, VOTES
from cdgrs_domain.models.base import OUTSIDE_RATING, WELL_DESCRIBED, Basis, Cause, Scoring
from cdgrs_domain.models.baseline import SETTINGS as BASELINE
from cdgrs_domain.models.scores import Softmax, rule_out
from cdgrs_domain.models.state import DomainState


class Impression(NamedTuple):
    """`weight` is what a unit of it adds to the log of a score, unless `blend` has calibrated another."""

    name: str
    weight: float
    cause: Cause


RATED = Impression("outside_rating", 8.0, OUTSIDE_RATING)
"""The bias of an item with an outside rating, our own ratings included, times the share of it that is not
theirs. One star of five makes it e² times as likely."""
VOTED = Impression("outside_votes", 0.15, OUTSIDE_RATING)
"""How far log(1 + its votes) is above the mean of that, times the same share."""
DESCRIBED = Impression("described", 1.0, WELL_DESCRIBED)
"""How much fuller its entry is than the mean one. It is gone once there are as many ratings as items."""


def impressions(state: DomainState) -> Iterator[tuple[Impression, np.ndarray]]:
    """Yield those that the catalogue gives, each with a float32 for every item."""
    baseline, listings = state.baseline, state.traits.listings
    known = state.ratings_per_item
    if outside := baseline.outside:
        rated, shrink = outside.worth > 0, BASELINE.item_shrink + outside.worth
        share = rated * shrink / (state.ratings.matrix.items.counts + shrink)
        yield RATED, (share * (baseline.usual - baseline.mean)).astype(np.float32)
        votes = np.log1p(listings[:, VOTES])
        if (counted := rated & ~np.isnan(votes)).any():
            surplus = np.maximum(votes - votes[counted].mean(), 0)
            yield VOTED, np.where(counted, share * surplus, 0).astype(np.float32)
        known += state.mean_over_items(rated)
    if known < 1:
        fullness = np.nan_to_num(listings[:, FULLNESS])
        if len(present := np.delete(fullness, state.vacant)) and np.ptp(present):
            yield DESCRIBED, ((1 - known) * (fullness - present.mean())).astype(np.float32)


class Impressions:
    """Their weighted sum by cause, for a model without weights of its own."""

    def __init__(self, state: DomainState) -> None:
        self._vacant = state.vacant
        self._parts: dict[Cause, np.ndarray] = {}
        for each, values in impressions(state):
            self._parts[each.cause] = self._parts.get(each.cause, 0) + np.float32(each.weight) * values

    def added_to(self, scoring: Scoring, logits: np.ndarray) -> Scoring:
        """Return a scoring whose scores are the softmax of `logits`, with the impressions added to those."""
        if not self._parts:
            return scoring
        parts, explain = self._parts.values(), scoring.explain
        return replace(
            scoring,
            scores=Softmax(rule_out(logits + sum(parts), self._vacant)),
            bases=(*scoring.bases, *[Basis.OUTSIDE_RATINGS] * (OUTSIDE_RATING in self._parts)),
            causes=(*scoring.causes, *self._parts),
            explain=lambda items: np.vstack([explain(items), *(part[items] for part in parts)]),
        )
