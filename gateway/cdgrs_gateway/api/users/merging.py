"""Merging one user into another, service by service.

Each step moves data and keeps no record of the merge, so a repeat finds what is left and moves that.
"""

from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_ready, unavailable
from cdgrs.v1.user_records_service_pb2 import MoveUserRequest
from cdgrs.v1.user_service_pb2 import MergeUserResponse
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.users.finding import summarize
from cdgrs_gateway.people.merging import merge_profiles, move_memberships
from cdgrs_gateway.recommend.context_cache import MOST_DROPPED

_MOVE_SECONDS = 120
# It must be true of a repeat too, which clients send on their own after a merge was cut short.
_ADVICE = "The merge is unfinished and nothing is lost: run it again"


async def merge_user(parts: GatewayParts, from_id: str, into_id: str) -> MergeUserResponse:
    await _check_ready(parts, from_id, into_id)
    # Until the groups have changed over, both ids have the hard needs.
    await merge_profiles(parts.follower.journal, from_id, into_id, drop=False)
    try:
        async with parts.invalidator.announcing([from_id, into_id]):
            moved = await _move_in_services(parts, from_id, into_id)
            await _move_in_gateway(parts, from_id, into_id, moved)
    except CdgrsError as error:
        raise CdgrsError(error.code, f"{error}. {_ADVICE}") from None
    parts.vetoes.note_change()
    await parts.vetoes.catch_up()
    return moved


async def _check_ready(parts: GatewayParts, from_id: str, into_id: str) -> None:
    """Refuse at once what could only be done in part."""
    directory = await parts.follower.certain()
    for field, user_id in (("from_user_id", from_id), ("into_user_id", into_id)):
        if directory.is_being_erased(user_id):
            raise not_ready(f"{field}: the erasure of {quote(user_id)} is pending")
    await parts.stores.check_none_left_out(from_id)
    if away := (await summarize(parts, [])).unreachable:
        raise unavailable(f"no answer from {', '.join(away)}. {_ADVICE}")


async def _move_in_services(parts: GatewayParts, from_id: str, into_id: str) -> MergeUserResponse:
    """The aggregator learns from the domains, so it comes after them."""
    request, moved = MoveUserRequest(from_user_id=from_id, into_user_id=into_id), MergeUserResponse()
    for domain in list(parts.backends.domains.values()):
        counts = (await domain.call("MoveUser", request, timeout=_MOVE_SECONDS)).moved.history
        for field, count in counts.ListFields():
            setattr(moved.history, field.name, getattr(moved.history, field.name) + count)
    reply = await parts.backends.aggregator.call("MoveUser", request, timeout=_MOVE_SECONDS)
    parts.invalidator.changed(reply.peer_ids if len(reply.peer_ids) <= MOST_DROPPED else None)
    moved.MergeFrom(reply.moved)
    return moved


async def _move_in_gateway(parts: GatewayParts, from_id: str, into_id: str, moved: MergeUserResponse) -> None:
    moved.groups = await move_memberships(parts.follower, from_id, into_id)
    moved.answers = await parts.history.hand_over(from_id, into_id)
    if turns := (await parts.follower.certain()).turns_without(from_id, into_id):
        await parts.follower.journal.write(turns)
    if profile := await merge_profiles(parts.follower.journal, from_id, into_id, drop=True):
        moved.profile.CopyFrom(profile)
    await parts.follower.current()
