"""A group's answer, as its message."""

import math

import numpy as np

from cdgrs.v1 import ranking_pb2 as pb
from cdgrs.v1.recommendation_service_pb2 import RecommendResponse
from cdgrs_domain.data import geography
from cdgrs_domain.models.base import Basis
from cdgrs_domain.rpc.item_messages import write_item
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.ranking import Answer, GroupQuery
from cdgrs_domain.serving.reasons import find_reasons

_BASES = {basis: pb.Basis.Value(f"BASIS_{basis.name}") for basis in Basis}
_KINDS = {name.removeprefix("REASON_KIND_").lower(): number for name, number in pb.ReasonKind.items()}


def write_answer(
    response: RecommendResponse, domain: Domain, query: GroupQuery, answer: Answer, brief: bool
) -> None:
    """Fill in a response."""
    item_ids, (items, values) = domain.catalogue.ids.ids, answer.choice
    if STRATEGIES[query.strategy].in_stars:
        values = domain.scale.to_ratings(values)
    for row, value in zip(items.tolist(), values.tolist(), strict=True):
        response.recommendations.add(item_id=item_ids[row], score=value)
    for member, scored, weight in zip(
        query.members, answer.scored_members, answer.weights.tolist(), strict=True
    ):
        if not scored.known:
            response.unknown_member_ids.append(member.user_id)
        response.members.add(
            user_id=member.user_id, weight=weight, bases=[_BASES[b] for b in scored.scoring.bases]
        )
    response.removed.update(answer.removed)
    if not brief and len(items):
        _add_stars(response, domain, query, answer)
        _add_reasons(response, domain, query, answer)
        _add_places(response, domain, query, items)


def _add_stars(response: RecommendResponse, domain: Domain, query: GroupQuery, answer: Answer) -> None:
    user_ids = [member.user_id for member in query.members]
    units = np.array([scored.stars(answer.choice.items) for scored in answer.scored_members])
    known = [n for n, scored in enumerate(answer.scored_members) if scored.known]
    for recommendation, stars in zip(
        response.recommendations, domain.scale.to_ratings(units).T.tolist(), strict=True
    ):
        ratings = recommendation.predicted_ratings
        for user_id, rating in zip(user_ids, stars, strict=True):
            ratings[user_id] = rating
        if known and len(user_ids) > 1:
            recommendation.least_keen_member_id = user_ids[min(known, key=stars.__getitem__)]


def _add_reasons(response: RecommendResponse, domain: Domain, query: GroupQuery, answer: Answer) -> None:
    found = find_reasons(answer.group, answer.choice.items, domain.view().model(query.model).in_stars)
    for recommendation, reasons in zip(response.recommendations, found, strict=True):
        for reason in reasons:
            (kind, source), share, words = reason
            text = reason.text(domain.name)
            recommendation.reasons.add(kind=_KINDS[kind], text=text, share=share, domain=source, words=words)


def _add_places(response: RecommendResponse, domain: Domain, query: GroupQuery, items: np.ndarray) -> None:
    catalogue, wanted, entries = domain.catalogue, query.constraints, response.recommendations
    for entry, row in zip(entries, items.tolist(), strict=True):
        if row in catalogue.details:
            entry.item.CopyFrom(write_item(catalogue, row))
    if wanted.near:
        for entry, km in zip(
            entries, geography.distances_km(catalogue.points[items], wanted.near).tolist(), strict=True
        ):
            if not math.isnan(km):
                entry.distance_km = km
    if wanted.open_at:
        for entry, state in zip(
            entries, domain.item_filter().opening(wanted.open_at)[items].tolist(), strict=True
        ):
            if not math.isnan(state):
                entry.open = bool(state)
