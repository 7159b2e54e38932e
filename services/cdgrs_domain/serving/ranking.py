"""A group's list: score the members, filter the items, weigh the members, fill the page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs.giving_way import with_waits
from cdgrs.runtime.pacing import in_turn, paced
from cdgrs_domain.serving.chains import ChainLimit, Choose
from cdgrs_domain.serving.closeness import closeness, tilted
from cdgrs_domain.serving.domain import Domain, Member
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.groups.favourites import Turns
from cdgrs_domain.serving.groups.influence import influence
from cdgrs_domain.serving.groups.outings import with_outings
from cdgrs_domain.serving.groups.own_history import with_own_history
from cdgrs_domain.serving.groups.scored_group import Choice, ScoredGroup
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.page import fill_page
from cdgrs_domain.serving.scored_members import ScoredMember
from cdgrs_domain.serving.search.matches import Matches, match
from cdgrs_domain.serving.variety import Variety

_LARGE_QUERY = 1_000_000  # members × items; some tens of milliseconds
_ITEMS_A_PLACE = 100  # A fair strategy spends about as long on one place of its list as on scoring so many.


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
    search: str = ""
    variety: float = 0.0
    waits: Sequence[int] = ()  # how often each member has given way since their last favourite, if any has
    find_favourites: bool = False


class Answer(NamedTuple):
    choice: Choice
    scored_members: list[ScoredMember]
    weights: np.ndarray
    group: ScoredGroup
    removed: dict[str, int]
    more: bool
    matches: Matches | None
    turns: Turns | None = None


def rank(domain: Domain, query: GroupQuery) -> Answer:
    scored_members = [_score(domain, query, member) for member in query.members]
    return _prepare(domain, query, scored_members)()


async def rank_in_turns(domain: Domain, query: GroupQuery) -> Answer:
    """The same, but a large query lets other callers through while it is worked on."""
    if query.search:
        await domain.catalogue.text_index.catch_up_in_turns()
    n_items = len(domain.catalogue.listed)
    if len(query.members) * (n_items + _ITEMS_A_PLACE * query.page_size) < _LARGE_QUERY:
        return rank(domain, query)
    scored_members = []
    async for member in paced(query.members):
        if len(domain.catalogue.listed) != n_items:  # In an import, each turn would rebuild the models.
            break
        scored_members.append(_score(domain, query, member))
    if len(domain.catalogue.listed) != n_items:  # Earlier members have no score for the new items.
        scored_members = [_score(domain, query, member) for member in query.members]
    return await in_turn(_prepare(domain, query, scored_members))


def _score(domain: Domain, query: GroupQuery, member: Member) -> ScoredMember:
    return domain.scored(member, query.model, not query.ignore_influence)


def _prepare(domain: Domain, query: GroupQuery, scored_members: list[ScoredMember]) -> Callable[[], Answer]:
    """Filter and weigh. Return the last step, the strategy, which no longer reads the domain."""
    view, item_filter = domain.view(), domain.item_filter()
    model = view.model(query.model)
    allowed, removed = item_filter.apply(query.constraints, [scored.history for scored in scored_members])
    weights = _weights(query, scored_members)
    speakers = [scored for scored, weight in zip(scored_members, weights.tolist(), strict=True) if weight]
    scores = guesses = [scored.scoring.scores.values() for scored in speakers]
    pull = (
        None
        if model.in_stars
        else closeness(view.state, query.constraints, speakers, allowed, domain.catalogue.chain_of)
    )
    if pull is not None:
        scores = guesses = tilted(guesses, pull)
    if query.constraints.visited != "drop_if_any":
        scores = with_own_history(speakers, guesses, allowed, domain.scale, model.in_stars)
    own_scores = scores
    if model.follows_outings:
        keys = [member.key for member, weight in zip(query.members, weights.tolist(), strict=True) if weight]
        scores = with_outings(domain, keys, scores)
    catalogue, wanted = domain.catalogue, query.constraints
    matches = match(catalogue.text_index, query.search, allowed) if query.search else None
    served = catalogue.ids.rows(query.served)
    if query.served:
        allowed &= ~item_filter.marked(served)
    tiers = _tiers(speakers, allowed)
    group = ScoredGroup(
        speakers, guesses, scores, weights[weights > 0], tiers, domain.tie_breaks(), served[served >= 0], pull
    )
    vetoed = item_filter.marked(catalogue.ids.rows(i for member in query.members for i in member.vetoed_ids))

    def by_strategy(candidates: np.ndarray, k: int) -> Choice:
        return STRATEGIES[query.strategy].choose(group.among(candidates), k)

    choose: Choose = by_strategy
    if query.variety:
        choose = Variety(group, by_strategy, view.state.traits.tags, query.variety, model.in_stars).choose
    turns = None
    if query.waits or query.find_favourites:
        contenders = matches.best(allowed > vetoed) if matches else allowed > vetoed
        turns = Turns(group.among(contenders), own_scores, np.flatnonzero(weights), query.waits)
        choose = turns.leading(choose)
    limit = None
    if not (wanted.shortlist or wanted.all_branches):
        chain_of = catalogue.chain_of
        if matches:  # Whoever asks for a chain by name wants its branches.
            chain_of = chain_of.copy()
            chain_of[matches.named] = 0
        limit = ChainLimit(group, choose, chain_of, catalogue.points, wanted.near)

    def fill(candidates: np.ndarray, size: int) -> Choice:
        return fill_page(choose, candidates, vetoed, limit, size)

    def answer() -> Answer:
        size = query.page_size
        choice = matches.first(fill, allowed, vetoed, size) if matches else fill(allowed, size)
        more = int(np.count_nonzero(allowed)) > len(choice.items)
        return Answer(choice, scored_members, weights, group, removed, more, matches, turns)

    return answer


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
        if query.waits:
            weights[speakers] = with_waits(weights[speakers], np.array(query.waits)[speakers])
    return weights / weights.sum()


def _tiers(scored_members: Sequence[ScoredMember], allowed: np.ndarray) -> list[np.ndarray]:
    """Put items that no member and no member's neighbour has rated last, for a model that asks for it."""
    masks = [scored.scoring.vouched for scored in scored_members if scored.scoring.vouched is not None]
    if not masks:
        return [allowed]
    vouched = np.logical_or.reduce(masks)
    vouched[np.concatenate([scored.history for scored in scored_members])] = True
    return [allowed & vouched, allowed & ~vouched]
