"""Everything about one user, a page at a time. Almost everyone's fits in one."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from itertools import count

from cdgrs import limits
from cdgrs.paging import Room, make_token, read_token
from cdgrs.runtime.pacing import paced
from cdgrs.v1.admin_service_pb2 import ExportUserRequest, ExportUserResponse
from cdgrs.v1.aggregator_service_pb2 import DescribeUserRequest
from cdgrs.v1.choice_service_pb2 import Turn
from cdgrs.v1.group_service_pb2 import Group
from cdgrs.v1.rating_service_pb2 import ListRatingsRequest
from cdgrs.v1.trust_service_pb2 import ListTrustRequest
from cdgrs_gateway.api.answer_messages import answer_message
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.backends import Backend

Pieces = AsyncIterator[tuple[ExportUserResponse, str]]
"""Pieces of a section, each with the place from which the section goes on after it."""

_DONE = "\t"  # the place after a section's last piece, where no id or token can tell it


async def export_page(parts: GatewayParts, request: ExportUserRequest) -> ExportUserResponse:
    """Return the pieces after the token's, as many as a reply holds."""
    user_id, listing = (
        request.user_id,
        "\n".join(["export", request.user_id, *parts.backends.domains]).encode(),
    )
    sections: list[Callable[[str], Pieces]] = [
        *(partial(section, parts, user_id) for section in (_profile, _groups, _answers, _turns, _feedback)),
        *(partial(_trust, parts.backends.aggregator, user_id, incoming) for incoming in (False, True)),
        *(partial(_ratings, domain, user_id) for domain in parts.backends.domains.values()),
    ]
    numbers = [f"{number:04}" for number in range(len(sections))]
    last = read_token("page_token", listing, request.page_token) if request.page_token else ["", ""]
    page, room = ExportUserResponse(), Room()
    for number, pieces_after in zip(numbers, sections, strict=True):
        if number < last[0] or [number, _DONE] == last:
            continue
        async for piece, place in pieces_after(last[-1] if number == last[0] else ""):
            if not room.take(piece.ByteSize()):
                page.next_page_token = make_token(listing, last)
                return page
            page.MergeFrom(piece)
            last = [number, place]
    return page


async def _profile(parts: GatewayParts, user_id: str, _: str) -> Pieces:
    yield ExportUserResponse(profile=(await parts.follower.certain()).profile(user_id)), _DONE


async def _groups(parts: GatewayParts, user_id: str, after: str) -> Pieces:
    directory = await parts.follower.certain()
    for group_id in directory.group_ids_of(user_id):
        if group_id > after:
            group = Group(group_id=group_id, name=directory.groups.rows[group_id].name, member_ids=[user_id])
            yield ExportUserResponse(groups=[group]), group_id


async def _answers(parts: GatewayParts, user_id: str, after: str) -> Pieces:
    async for saved in parts.history.newest_first(user_id, before=after):
        yield (
            ExportUserResponse(answers=[answer_message(saved._replace(member_ids=[user_id]))]),
            saved.answer_id,
        )


async def _turns(parts: GatewayParts, user_id: str, after: str) -> Pieces:
    groups = list((await parts.follower.certain()).turns.rows.values())
    own = [(turns.group_id, *outing) async for turns in paced(groups) for outing in turns.of(user_id)]
    for group_id, answer_id, gave_way in sorted(own):
        if (place := f"{group_id}\t{answer_id}") > after:
            yield (
                ExportUserResponse(turns=[Turn(group_id=group_id, answer_id=answer_id, gave_way=gave_way)]),
                place,
            )


async def _feedback(parts: GatewayParts, user_id: str, after: str) -> Pieces:
    described = await parts.backends.aggregator.call("DescribeUser", DescribeUserRequest(user_id=user_id))
    for given in described.feedback:
        if (place := f"{given.answer_id} {given.item_id}") > after:
            yield ExportUserResponse(feedback=[given]), place
    yield (
        ExportUserResponse(
            reputation=described.reputation, areas=described.areas, credited=described.credited
        ),
        _DONE,
    )


async def _trust(aggregator: Backend, user_id: str, incoming: bool, token: str) -> Pieces:
    """The token of a page of incoming edges holds a truster's id, so here a place counts the pages passed."""
    request = ListTrustRequest(user_id=user_id, incoming=incoming, page_size=limits.PAGE_SIZE)
    for number in count():
        page = await aggregator.call("ListTrust", request)
        if number >= int(token or 0):
            received = ExportUserResponse(trust_received=[edge.weight for edge in page.edges])
            piece = received if incoming else ExportUserResponse(trust=page.edges)
            yield piece, str(number + 1) if page.next_page_token else _DONE
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token


async def _ratings(domain: Backend, user_id: str, token: str) -> Pieces:
    while token != _DONE:
        request = ListRatingsRequest(domain=domain.name, user_id=user_id, page_token=token)
        history = await domain.call("ListRatings", request)
        token, history.next_page_token = history.next_page_token or _DONE, ""
        yield ExportUserResponse(domains=[history]), token
