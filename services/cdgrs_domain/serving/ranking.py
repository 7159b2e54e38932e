"""A group's list: hear the members, filter the items, weigh the members, apply the strategy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs_domain.serving.domain import Domain, Member
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.groups.influence import influence
from cdgrs_domain.serving.groups.outings import with_outings
from cdgrs_domain.serving.groups.own_history import with_own_history
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.scored_members import ScoredMember


@dataclass(frozen=True, slots=True)
class GroupQuery:
    members: Sequence[Member]
    given_weights: Sequence[float] | None
    page_size: int
    model: str
    strategy: str
    constraints: Constraints
    served: Sequence[str]
    ignore_influence: bool


class Answer(NamedTuple):
    choice: Choice
    scored_members: list[ScoredMember]
    weights: np.ndarray
    group: ScoredGroup
    removed: dict[str, int]
    more: bool


def rank(domain: Domain, query: GroupQuery) -> Answer:
    scored_members = [
        domain.scored(member, query.model, not query.ignore_influence) for member in query.members
    ]
    model, item_filter = domain.view().model(query.model), domain.item_filter()
    allowed, removed = item_filter.apply(query.constraints, [scored.history for scored in scored_members])
    weights = _weights(query, scored_members)
    speakers = [scored for scored, weight in zip(scored_members, weights.tolist(), strict=True) if weight]
    scores = guesses = [scored.scoring.scores.values() for scored in speakers]
    if query.constraints.visited != "drop_if_any":
        scores = with_own_history(speakers, guesses, allowed, domain.scale, model.in_stars)
    if model.follows_outings:
        scores = with_outings(domain.ratings.matrix, speakers, scores)
    if query.served:
        allowed &= ~item_filter.marked(domain.catalogue.ids.rows(query.served))
    group = ScoredGroup(
        speakers, guesses, scores, weights[weights > 0], _tiers(speakers, allowed), domain.tie_breaks()
    )
    choice = STRATEGIES[query.strategy].choose(group, query.page_size)
    return Answer(
        choice, scored_members, weights, group, removed, int(np.count_nonzero(allowed)) > len(choice.items)
    )


def _weights(query: GroupQuery, scored_members: Sequence[ScoredMember]) -> np.ndarray:
    """Return each member's say. Unknown members have none, unless nobody else has any."""
    wanted = np.ones(len(scored_members)) if query.given_weights is None else np.array(query.given_weights)
    weights = wanted / wanted.max()
    known = weights * [scored.known for scored in scored_members]
    if known.any():
        weights = known
    if query.given_weights is None and STRATEGIES[query.strategy].by_influence and not query.ignore_influence:
        speakers = np.flatnonzero(weights).tolist()
        weights[speakers] = influence(
            [query.members[n].key for n in speakers],
            [scored_members[n].reputation_rank for n in speakers],
            [scored_members[n].trust for n in speakers],
        )
    return weights / weights.sum()


def _tiers(scored_members: Sequence[ScoredMember], allowed: np.ndarray) -> list[np.ndarray]:
    """Put items that no member and no member's neighbour has rated last, for a model that asks for it."""
    masks = [scored.scoring.vouched for scored in scored_members if scored.scoring.vouched is not None]
    if not masks:
        return [allowed]
    vouched = np.logical_or.reduce(masks)
    vouched[np.concatenate([scored.history for scored in scored_members])] = True
    return [allowed & vouched, allowed & ~vouched]
