"""A group's question, from its message."""

from functools import partial
from typing import Any

from cdgrs.context_wire import read_context
from cdgrs.hours import parse_moment
from cdgrs.keys import key_of
from cdgrs.user_context import UserContext
from cdgrs.v1 import constraints_pb2, neighborhood_pb2, ranking_pb2
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs_domain.serving.domain import Member
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.ranking import GroupQuery
from cdgrs_domain.serving.scored_members import Preferences


def _names(enum: Any, default: str) -> dict[int, Any]:
    """Return each value's name in lower case, without the enum's prefix."""
    return {number: name.partition("_")[2].lower() if number else default for name, number in enum.items()}


MODELS = _names(ranking_pb2.Model, "blend")
_STRATEGIES = _names(ranking_pb2.Strategy, "influence")
_VISITED = _names(constraints_pb2.Visited, "drop_if_any")
_NO_CONSTRAINTS = Constraints()


def read_query(query: pb.Query) -> GroupQuery:
    members = query.members
    waits = [member.gave_way for member in members]
    return GroupQuery(
        members=[_member(member) for member in members],
        given_weights=[member.weight for member in members] if members[0].HasField("weight") else None,
        page_size=query.page_size,
        model=MODELS[query.model],
        strategy=_STRATEGIES[query.strategy],
        constraints=read_constraints(query.constraints) if query.constraints.ByteSize() else _NO_CONSTRAINTS,
        served=query.served_item_ids,
        ignore_influence=query.ignore_influence,
        waits=waits if any(waits) else (),
        find_favourites=query.find_favourites,
        search=query.search.strip(),
        variety=query.variety,
    )


def decode_context(encoded: bytes, n_users: int) -> UserContext:
    return (
        read_context(neighborhood_pb2.UserContext.FromString(encoded))
        if encoded
        else UserContext.none(n_users)
    )


def _member(member: pb.Member) -> Member:
    home = (member.home.latitude, member.home.longitude) if member.HasField("home") else None
    encoded = member.context
    return Member(
        member.user_id,
        key_of(member.user_id),
        Preferences(tuple(member.liked_tags), home, tuple(member.disliked_tags)),
        hash(encoded),
        partial(decode_context, encoded, 1),
        member.vetoed_item_ids,
    )


def read_constraints(message: constraints_pb2.Constraints) -> Constraints:
    origins = [message.near, *message.near_all] if message.HasField("near") else message.near_all
    return Constraints(
        near=tuple((origin.latitude, origin.longitude) for origin in origins),
        within_km=message.within_km if message.HasField("within_km") else None,
        min_price=message.min_price if message.HasField("min_price") else None,
        max_price=message.max_price if message.HasField("max_price") else None,
        open_at=parse_moment(message.open_at, "constraints.open_at") if message.open_at else None,
        open_minutes=message.open_minutes,
        any_tags=message.any_tags,
        all_tags=message.all_tags,
        no_tags=message.no_tags,
        excluded=message.excluded_item_ids,
        shortlist=message.shortlist_item_ids,
        visited=_VISITED[message.visited],
        keep_unknown=message.keep_unknown,
        all_branches=message.all_branches,
    )
