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
    """Filter and weigh. Return the last step, filling the page, which no longer reads the domain."""
    catalogue, item_filter = domain.catalogue, domain.item_filter()
    allowed, removed = item_filter.apply(query.constraints, [scored.history for scored in scored_members])
    matches = match(catalogue.text_index, query.search, allowed) if query.search else None
    vetoed = item_filter.marked(catalogue.ids.rows(i for member in query.members for i in member.vetoed_ids))
    weights = _weights(query, scored_members)
    group, own_scores = _group(domain, query, scored_members, weights, allowed)
    if query.served:
        allowed &= ~item_filter.marked(group.served)
        group = group.among(allowed)
    turns = None
    if query.waits or query.find_favourites:
        contenders = matches.best(allowed > vetoed) if matches else allowed > vetoed
        turns = Turns(group.among(contenders), own_scores, np.flatnonzero(weights), query.waits)
    choose = _strategy(domain, query, group, turns)
    limit = _chain_limit(domain, query.constraints, group, choose, matches)

    def answer() -> Answer:
        choice = fill_page(choose, limit, matches, allowed, vetoed, query.page_size)
        more = int(np.count_nonzero(allowed)) > len(choice.items)
        return Answer(choice, scored_members, weights, group, removed, more, matches, turns)

    return answer


def _group(
    domain: Domain,
    query: GroupQuery,
    scored_members: Sequence[ScoredMember],
    weights: np.ndarray,
    allowed: np.ndarray,
) -> tuple[ScoredGroup, Sequence[np.ndarray]]:
    """Add distance, then own history, then joint outings to the scores of the members who have a say.

    Their scores from before that last step are returned too.
    """
    view, wanted, catalogue = domain.view(), query.constraints, domain.catalogue
    model, with_a_say = view.model(query.model), np.flatnonzero(weights).tolist()
    speakers = [scored_members[n] for n in with_a_say]
    guesses = [scored.scoring.scores.values() for scored in speakers]
    pull = None if model.in_stars else closeness(view.state, wanted, speakers, allowed, catalogue.chain_of)
    if pull is not None:
        guesses = tilted(guesses, pull)
    own_scores = guesses
    if wanted.visited != "drop_if_any":
        own_scores = with_own_history(speakers, guesses, allowed, domain.scale, model.in_stars)
    scores = own_scores
    if model.follows_outings:
        scores = with_outings(domain, [query.members[n].key for n in with_a_say], own_scores)
    tiers, served = _tiers(speakers, allowed), catalogue.ids.rows(query.served)
    group = ScoredGroup(
        speakers, guesses, scores, weights[with_a_say], tiers, domain.tie_breaks(), served[served >= 0], pull
    )
    return group, own_scores


def _strategy(domain: Domain, query: GroupQuery, group: ScoredGroup, turns: Turns | None) -> Choose:
    """Return the query's strategy, with its variety, and led by the pick of the member whose turn it is."""

    def by_strategy(candidates: np.ndarray, k: int) -> Choice:
        return STRATEGIES[query.strategy].choose(group.among(candidates), k)

    choose: Choose = by_strategy
    if query.variety:
        view = domain.view()
        in_stars = view.model(query.model).in_stars
        choose = Variety(group, choose, view.state.traits.tags, query.variety, in_stars).choose
    return turns.leading(choose) if turns else choose


def _chain_limit(
    domain: Domain, wanted: Constraints, group: ScoredGroup, choose: Choose, matches: Matches | None
) -> ChainLimit | None:
    if wanted.shortlist or wanted.all_branches:
        return None
    chain_of = domain.catalogue.chain_of
    if matches and len(matches.named):  # Whoever asks for a chain by name wants its branches.
        chain_of = np.where(np.isin(chain_of, chain_of[matches.named]), 0, chain_of)
    return ChainLimit(group, choose, chain_of, domain.catalogue.points, wanted.near)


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
