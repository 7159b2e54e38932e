"""While little is known of the places and the members, nearer to the query's `near` is better."""

from collections.abc import Sequence

import numpy as np

from cdgrs_domain.data import geography
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.serving.chains import MOST_BRANCHES
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.scored_members import ScoredMember

_HALVING_KM = 1.0  # For newcomers to a new domain, a place so far away has half the score. …
_HALVING_SHARE = 0.5  # … With `within_km`, that distance is this share of it.
_LEAST_HALVING_KM = 0.1
_FARTHER_BRANCH = 1.0  # A chain's nearest branch offers the same, so its others are e times less likely.


def closeness(
    state: DomainState,
    wanted: Constraints,
    speakers: Sequence[ScoredMember],
    allowed: np.ndarray,
    chain_of: np.ndarray,
) -> np.ndarray | None:
    """Return what to add to the log of each score, or None if distance has no say.

    It is −strength · log(1 + km / halving), less its mean over the allowed items. The strength falls from
    1 with the members' history, and is 0 once the domain has as many ratings as items.
    An unknown position counts as the farthest.
    """
    if not wanted.near or (scarcity := 1 - state.ratings_per_item) <= 0:
        return None
    rows = np.flatnonzero(allowed)
    km = geography.longest_trips_km(state.traits.points[rows], wanted.near)
    if np.isnan(km).all():
        return None
    halving = _HALVING_KM if wanted.within_km is None else _HALVING_SHARE * wanted.within_km
    costs = np.log1p(np.nan_to_num(km, nan=np.nanmax(km)) / max(halving, _LEAST_HALVING_KM))
    strength = scarcity * sum(scored.profile_share for scored in speakers) / len(speakers)
    chains = chain_of[rows]
    nearest = np.full(chains.max() + 1, np.inf)
    np.minimum.at(nearest, chains, costs)
    is_branch = (chains > 0) & (np.bincount(chain_of)[chains] > MOST_BRANCHES)  # Two may be mere namesakes.
    is_farther = is_branch & (costs > nearest[chains]) & (not wanted.all_branches)
    pull = np.zeros(len(allowed), np.float32)
    pull[rows] = strength * (costs.mean() - costs - _FARTHER_BRANCH * is_farther)
    return pull


def tilted(scores: Sequence[np.ndarray], pull: np.ndarray) -> list[np.ndarray]:
    """Return each member's scores with a pull. The nearest item keeps its own."""
    factors = np.exp(pull - pull.max())
    return [own * factors for own in scores]
