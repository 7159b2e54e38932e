"""A group's answer, as its message."""

from collections.abc import Sequence

import numpy as np

from cdgrs.paging import Room
from cdgrs.runtime.pacing import Pacer
from cdgrs.v1 import ranking_pb2 as pb
from cdgrs.v1.candidate_service_pb2 import ListCandidatesResponse
from cdgrs.v1.domain_service_pb2 import Ranking
from cdgrs.v1.recommendation_service_pb2 import RecommendResponse
from cdgrs_domain.models.base import Basis
from cdgrs_domain.rpc.listed_places import add_places
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.least_keen import least_keen
from cdgrs_domain.serving.prediction import unfounded
from cdgrs_domain.serving.ranking import Answer, GroupQuery
from cdgrs_domain.serving.reasons.finding import find_reasons

Entries = Sequence[pb.Recommendation]

_ENTRIES_A_STEP = 100
_BASES = {basis: pb.Basis.Value(f"BASIS_{basis.name}") for basis in Basis}
_KINDS = {name.removeprefix("REASON_KIND_").lower(): number for name, number in pb.ReasonKind.items()}


async def write_ranking(
    ranking: Ranking, domain: Domain, query: GroupQuery, answer: Answer, brief: bool
) -> None:
    """Fill in a ranking. A page that would not fit in a reply ends early, and has more to come."""
    response, room, pacer = ranking.answer, Room(), Pacer()
    ranking.more = answer.more
    add_members(response, query, answer)
    _add_turns(ranking, query, answer)
    response.removed.update(answer.removed)
    if answer.matches:
        response.match_count = answer.matches.count
        response.unmatched_words.extend(answer.matches.unmatched)
    entries, (items, values) = response.recommendations, answer.choice
    if STRATEGIES[query.strategy].in_stars:
        values = domain.scale.to_ratings(values)
    for start in range(0, len(items), _ENTRIES_A_STEP):
        step, item_ids = slice(start, start + _ENTRIES_A_STEP), domain.catalogue.ids.ids
        for row, value in zip(items[step].tolist(), values[step].tolist(), strict=True):
            entries.add(item_id=item_ids[row], score=value)
        if brief:  # Ids and scores always fit.
            continue
        added = entries[step]
        _add_stars(added, domain, query, answer, items[step])
        _add_vetoes(added, query)
        _add_reasons(added, domain, query, answer, items[step])
        add_places(added, domain.catalogue, query.constraints, items[step])
        if answer.matches:
            for entry, words in zip(added, answer.matches.matched_words(items[step]), strict=True):
                entry.matched_words.extend(words)
        for place, entry in enumerate(added, start):
            if not room.take(entry.ByteSize()):
                del entries[place:]
                ranking.more = True
                return
        await pacer.give_way()


def add_members(
    response: RecommendResponse | ListCandidatesResponse, query: GroupQuery, answer: Answer
) -> None:
    says = STRATEGIES[query.strategy].say(answer.weights).tolist()
    for member, scored, weight in zip(query.members, answer.scored_members, says, strict=True):
        if not scored.known:
            response.unknown_member_ids.append(member.user_id)
        response.members.add(
            user_id=member.user_id, weight=weight, bases=[_BASES[b] for b in scored.scoring.bases]
        )


def _add_turns(ranking: Ranking, query: GroupQuery, answer: Answer) -> None:
    if (turns := answer.turns) is None:
        return
    if (member := turns.first_for(answer.choice.items)) is not None:
        ranking.turn_member_id = query.members[member].user_id
    for member, places in turns.favourite_places(answer.choice.items) if query.find_favourites else ():
        ranking.favourites.add(user_id=query.members[member].user_id, places=places)


def _add_stars(
    entries: Entries, domain: Domain, query: GroupQuery, answer: Answer, items: np.ndarray
) -> None:
    user_ids = [member.user_id for member in query.members]
    units = np.array([scored.stars(items) for scored in answer.scored_members])
    for recommendation, stars in zip(entries, domain.scale.to_ratings(units).T.tolist(), strict=True):
        ratings = recommendation.predicted_ratings
        for user_id, rating in zip(user_ids, stars, strict=True):
            ratings[user_id] = rating
    for place, number in np.argwhere(unfounded(domain, answer.scored_members, items)).tolist():
        entries[place].unfounded_member_ids.append(user_ids[number])
    for recommendation, member in zip(entries, least_keen(answer, items, units), strict=True):
        if member is not None:
            recommendation.least_keen_member_id = user_ids[member]


def _add_vetoes(entries: Entries, query: GroupQuery) -> None:
    """Whoever vetoed an item is least keen on it, and several are a tie."""
    vetoes = {member.user_id: set(member.vetoed_ids) for member in query.members if member.vetoed_ids}
    for entry in entries if vetoes else ():
        if vetoers := [user_id for user_id, vetoed in vetoes.items() if entry.item_id in vetoed]:
            entry.vetoed_by_member_ids.extend(vetoers)
            entry.least_keen_member_id = vetoers[0] if len(vetoers) == 1 < len(query.members) else ""


def _add_reasons(
    entries: Entries, domain: Domain, query: GroupQuery, answer: Answer, items: np.ndarray
) -> None:
    for recommendation, reasons in zip(entries, find_reasons(domain, query, answer, items), strict=True):
        for (kind, source), share, claim in reasons:
            recommendation.reasons.add(
                kind=_KINDS[kind],
                text=claim.text,
                share=share,
                domain=source,
                words=claim.words,
                item_id=claim.item_id,
            )
