"""AdminService."""

import asyncio
from collections.abc import AsyncIterator

from cdgrs.names import AGGREGATOR, GATEWAY, REDIS
from cdgrs.v1 import admin_service_pb2 as pb
from cdgrs.v1.aggregator_service_pb2 import DescribeRefreshRequest, RunRefreshRequest
from cdgrs.v1.domain_service_pb2 import DescribeDomainRequest
from cdgrs.v1.status_pb2 import DomainStatus
from cdgrs.v1.store_service_pb2 import DescribeStoreRequest
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.user_export import export_page
from cdgrs_gateway.backends import ask_each
from cdgrs_gateway.lifecycle import backup, restore
from cdgrs_gateway.lifecycle.erasure import Obstacles

_STATUS_SECONDS = 5


class AdminService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts
        self._backends = parts.backends

    async def GetStatus(self, request: pb.GetStatusRequest) -> pb.GetStatusResponse:
        directory, full, domains, others = await asyncio.gather(
            self._parts.follower.current(),
            self._services_out_of_room(),
            ask_each(
                self._backends.domains.values(),
                "DescribeDomain",
                DescribeDomainRequest(),
                timeout=_STATUS_SECONDS,
            ),
            ask_each(
                [self._backends.aggregator],
                "DescribeRefresh",
                DescribeRefreshRequest(),
                timeout=_STATUS_SECONDS,
            ),
        )
        aggregator = others[AGGREGATOR]
        status = pb.GetStatusResponse(
            domains=[reply.status if reply else DomainStatus(name=name) for name, reply in domains.items()],
            refresh=aggregator.refresh if aggregator else None,
            unreachable=[name for name, reply in (domains | others).items() if reply is None],
            profiles=len(directory.profiles.rows),
            groups=len(directory.groups.rows),
            pending_erasures=len(directory.chores),
            erasure_obstacles=_obstacle_messages(self._parts.eraser.obstacles),
            unfinished_restore=bool(directory.unfinished_loads),
            redis_full=full,
        )
        if (
            self._parts.follower.stale
            or (aggregator and aggregator.stale)
            or any(d.stale for d in status.domains)
        ):
            status.unreachable.append(REDIS)
        return status

    async def _services_out_of_room(self) -> list[str]:
        backends = self._backends.all.values()
        stores, own_is_full = await asyncio.gather(
            ask_each(backends, "DescribeStore", DescribeStoreRequest(), timeout=_STATUS_SECONDS),
            self._parts.follower.journal.store.is_full(),
        )
        full = [name for name, store in stores.items() if store and store.full]
        return [*full, GATEWAY] if own_is_full else full

    async def Refresh(self, request: pb.RefreshRequest) -> pb.RefreshResponse:
        with self._parts.invalidator.changing():
            reply = await self._backends.aggregator.call("RunRefresh", RunRefreshRequest(), timeout=None)
        await self._parts.invalidator.flush()
        return pb.RefreshResponse(refresh=reply.refresh)

    async def ExportUser(self, request: pb.ExportUserRequest) -> pb.ExportUserResponse:
        """It fails rather than leave out what a service that is away, or a domain that is left out, holds."""
        await self._parts.stores.check_none_left_out(request.user_id)
        return await export_page(self._parts, request)

    async def EraseUser(self, request: pb.EraseUserRequest) -> pb.EraseUserResponse:
        obstacles = await self._parts.eraser.erase(request.user_id)
        return pb.EraseUserResponse(pending=sorted(obstacles), obstacles=_obstacle_messages(obstacles))

    async def Backup(self, request: pb.BackupRequest) -> AsyncIterator[pb.BackupResponse]:
        await self._parts.history.flush()
        async for service, chunk in backup.back_up(self._parts.stores):
            yield pb.BackupResponse(part=pb.BackupPart(service=service, chunk=chunk))

    async def Restore(self, requests: AsyncIterator[pb.RestoreRequest]) -> pb.RestoreResponse:
        await restore.restore(self._parts, ((each.part.service, each.part.chunk) async for each in requests))
        return pb.RestoreResponse()

    async def AbandonRestore(self, request: pb.AbandonRestoreRequest) -> pb.AbandonRestoreResponse:
        await restore.abandon(self._parts)
        return pb.AbandonRestoreResponse()


def _obstacle_messages(obstacles: Obstacles) -> list[pb.ErasureObstacle]:
    """Services that share a Redis meet the same obstacle, which is then told once."""
    return [
        pb.ErasureObstacle(
            services=sorted(service for service, met in obstacles.items() if met == obstacle),
            reason=obstacle.reason,
            needs_action=obstacle.needs_action,
        )
        for obstacle in sorted(set(obstacles.values()))
    ]
