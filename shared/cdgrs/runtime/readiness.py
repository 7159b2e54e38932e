"""Whether a replica can answer at once, as a gRPC health status that its callers watch."""

import asyncio

from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

CAUGHT_UP = "cdgrs.CaughtUp"
"""The name to ask the health service for. A replica that is not caught up still answers, but late."""


class Readiness:
    def __init__(self) -> None:
        self.ready = True
        self._changed = asyncio.Event()

    def set(self, ready: bool) -> None:
        if ready != self.ready:
            self.ready = ready
            self._changed.set()

    async def publish(self, checks: health.aio.HealthServicer) -> None:
        """Keep the health service's status equal to this one, for good."""
        while True:
            self._changed.clear()
            await checks.set(
                CAUGHT_UP, HealthCheckResponse.SERVING if self.ready else HealthCheckResponse.NOT_SERVING
            )
            await self._changed.wait()
