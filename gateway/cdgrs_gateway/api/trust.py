"""TrustService's writes, which change the contexts of the users at both ends. Its reads are forwarded."""

from typing import Any

from cdgrs.v1 import trust_service_pb2 as pb
from cdgrs_gateway.api.forwarding import with_request_id
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.recommend.context_cache import MOST_DROPPED


class TrustService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def PutTrust(self, request: pb.PutTrustRequest) -> pb.PutTrustResponse:
        user_ids = {user_id for edge in request.edges for user_id in (edge.truster_id, edge.trustee_id)}
        return await self._write("PutTrust", request, user_ids)

    async def DeleteTrust(self, request: pb.DeleteTrustRequest) -> pb.DeleteTrustResponse:
        return await self._write("DeleteTrust", request, {request.truster_id, request.trustee_id})

    async def _write(self, method: str, request: Any, user_ids: set[str]) -> Any:
        async with self._parts.invalidator.announcing(user_ids if len(user_ids) <= MOST_DROPPED else None):
            return await self._parts.backends.aggregator.call(method, with_request_id(request))
