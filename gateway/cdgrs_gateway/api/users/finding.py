"""Finding users in all the services that may know of them."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cdgrs.errors import CdgrsError
from cdgrs.names import REDIS
from cdgrs.user_index import UserSearch
from cdgrs.v1 import user_service_pb2 as pb
from cdgrs.v1.user_records_service_pb2 import MatchUsersRequest, SummarizeUsersRequest
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.backends import ask_each
from cdgrs_gateway.lifecycle.stores import Stores
from cdgrs_gateway.people.directory import Directory

_ASK_SECONDS = 10


class Summaries(NamedTuple):
    by_id: dict[str, pb.UserSummary]
    unreachable: list[str]


async def search_users(parts: GatewayParts, text: str, size: int) -> pb.SearchUsersResponse:
    """Take each service's best matches, learn what all of them hold of those users, and rank them as one."""
    search, directory = UserSearch(text), await parts.follower.current()
    limit = size + 1 + len(directory.chores)  # One tells of more, and each erasure may hide one.
    request = MatchUsersRequest(search=text, limit=limit)
    own, replies = await asyncio.gather(
        directory.user_index.best(search, limit),
        ask_each(parts.backends.all.values(), "MatchUsers", request, timeout=_ASK_SECONDS),
    )
    exact = text, text.strip()
    user_ids = {*exact, *own, *(user_id for reply in replies.values() if reply for user_id in reply.user_ids)}
    summaries = await summarize(parts, user_ids, [name for name, reply in replies.items() if reply is None])
    found = sorted(
        (user for user in summaries.by_id.values() if user.known),
        key=lambda user: ([user.user_id != each for each in exact], search.match(user.user_id, user.name)),
    )
    return pb.SearchUsersResponse(
        users=found[:size], more=len(found) > size, unreachable=summaries.unreachable
    )


async def look_up(parts: GatewayParts, user_ids: Sequence[str]) -> pb.LookUpUsersResponse:
    """Before someone is called unknown, the domains that are left out are looked at too."""
    by_id, unreachable = await summarize(parts, user_ids)
    directory = parts.follower.state
    unknown = [user for user in by_id.values() if not (user.known or directory.is_being_erased(user.user_id))]
    if unknown and REDIS not in unreachable:
        try:
            unreachable += await _add_left_out(parts.stores, unknown)
        except CdgrsError:
            unreachable.append(REDIS)
    return pb.LookUpUsersResponse(users=[by_id[user_id] for user_id in user_ids], unreachable=unreachable)


async def summarize(parts: GatewayParts, user_ids: Iterable[str], down: Collection[str] = ()) -> Summaries:
    """Ask all services but those known to be down. Someone whose erasure is pending is unknown already."""
    directory, backends = await parts.follower.current(), parts.backends.all
    by_id = {user_id: pb.UserSummary(user_id=user_id) for user_id in user_ids}
    request = SummarizeUsersRequest(user_ids=[each for each in by_id if not directory.is_being_erased(each)])
    asked = [backend for name, backend in backends.items() if name not in down]
    replies = await ask_each(asked, "SummarizeUsers", request, timeout=_ASK_SECONDS)
    answered = [reply for reply in replies.values() if reply]
    for known in (_in_gateway(directory, request.user_ids), *(reply.users for reply in answered)):
        for part in known:
            by_id[part.user_id].MergeFrom(part)
            by_id[part.user_id].known = True
    unreachable = [name for name in backends if replies.get(name) is None]
    stale = parts.follower.stale or any(reply.stale for reply in answered)
    return Summaries(by_id, [*unreachable, REDIS] if stale else unreachable)


def _in_gateway(directory: Directory, user_ids: Iterable[str]) -> Iterable[pb.UserSummary]:
    for user_id in user_ids:
        if user_id in directory.user_index:
            profile = directory.profile(user_id)
            yield pb.UserSummary(
                user_id=user_id,
                name=profile.name if profile else "",
                has_profile=profile is not None,
                has_groups=user_id in directory.memberships,
            )


async def _add_left_out(stores: Stores, users: Sequence[pb.UserSummary]) -> list[str]:
    """Add what the unserved domains hold, and return the domains that are out of reach."""
    for domain, store in (await stores.unserved()).items():
        for user in users:
            if await store.holds(user.user_id):
                user.domains.append(domain)
                user.known = True
    return await stores.out_of_reach()
