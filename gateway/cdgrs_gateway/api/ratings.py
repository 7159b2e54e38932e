"""RatingService's writes, which change their users' contexts. Its reads are forwarded."""

from collections.abc import AsyncIterator, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from grpc import StatusCode

from cdgrs import limits
from cdgrs.errors import TOO_MANY_VISITORS, CdgrsError
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import rating_service_pb2 as pb
from cdgrs_gateway.api.forwarding import with_request_id
from cdgrs_gateway.api.parts import GatewayParts

_IMPORT_BATCH_SECONDS = 120


class RatingService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def PutRatings(self, request: pb.PutRatingsRequest) -> pb.PutRatingsResponse:
        return await self._write("PutRatings", request, [rating.user_id for rating in request.ratings])

    async def DeleteRating(self, request: pb.DeleteRatingRequest) -> pb.DeleteRatingResponse:
        return await self._write("DeleteRating", request, [request.user_id])

    async def DeleteRatings(self, request: pb.DeleteRatingsRequest) -> pb.DeleteRatingsResponse:
        return await self._write("DeleteRatings", request, request.user_ids)

    async def ImportRatings(
        self, requests: AsyncIterator[pb.ImportRatingsRequest]
    ) -> AsyncIterator[pb.ImportRatingsResponse]:
        """Each batch is a call of its own: it may be for another domain, and can be sent again."""
        async for request in requests:
            domain, batch = self._parts.backends.domains[request.domain], iter([with_request_id(request)])
            with self._changing(request.columns.user_ids):
                replies = [
                    r async for r in domain.stream("ImportRatings", batch, timeout=_IMPORT_BATCH_SECONDS)
                ]
            yield replies[0]

    async def PutVisits(self, request: pb.PutVisitsRequest) -> pb.PutVisitsResponse:
        user_ids = await self._name_members("visits[{}]", request.visits)
        return await self._write("PutVisits", request, user_ids)

    async def DeleteVisit(self, request: pb.DeleteVisitRequest) -> pb.DeleteVisitResponse:
        return await self._write("DeleteVisit", request, await self._name_members("visit", [request.visit]))

    async def _name_members(self, field: str, visits: Sequence[pb.Visit]) -> list[str]:
        """Make each visit list its members, once each and in order, and return them all."""
        follower = self._parts.follower
        directory = await follower.current() if any(v.group_id for v in visits) else follower.state
        parties = [
            directory.members(field.format(n) + ".group_id", visit.group_id)
            if visit.group_id
            else sorted(set(visit.member_ids))
            async for n, visit in paced(enumerate(visits))
        ]
        if sum(map(len, parties)) > limits.BATCH_ROWS:
            raise CdgrsError(StatusCode.INVALID_ARGUMENT, TOO_MANY_VISITORS)
        async for visit, member_ids in paced(zip(visits, parties, strict=True)):
            visit.member_ids[:], visit.group_id = member_ids, ""
        return [user_id for member_ids in parties for user_id in member_ids]

    @contextmanager
    def _changing(self, user_ids: Collection[str]) -> Iterator[None]:
        """Wrap a write. One that fails may still have been applied. Other gateways hear from the domain."""
        try:
            yield
        finally:
            self._parts.contexts.drop_users(user_ids)

    async def _write(self, method: str, request: Any, user_ids: Collection[str]) -> Any:
        with self._changing(user_ids):
            return await self._parts.backends.domains[request.domain].call(method, with_request_id(request))
