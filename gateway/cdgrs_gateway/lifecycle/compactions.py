"""The second half of erasures: having every store's Redis rewrite its files.

A compaction is a record with no user id, whose fields are the stores that have yet to be rewritten.
One rewrite serves all the compactions that were recorded before it.
"""

import asyncio
import logging
import secrets
import time
from collections.abc import Iterable

from cdgrs.errors import CdgrsError
from cdgrs.storage.compaction import Obstacle
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Change
from cdgrs.v1.store_service_pb2 import CompactStoreRequest
from cdgrs_gateway.lifecycle.stores import Stores
from cdgrs_gateway.people.directory import COMPACTION, Directory

log = logging.getLogger(__name__)

_COMPACT_SECONDS = 3600
_AFTER_REFUSAL_SECONDS = 300


class Compactions:
    """`obstacles` says, by store, what the last attempt met."""

    def __init__(self, stores: Stores, follower: Follower[Directory], accept_unerased: bool) -> None:
        self.obstacles: dict[str, Obstacle] = {}
        self._stores = stores
        self._follower = follower
        self._accept_unerased = accept_unerased
        self._lock = asyncio.Lock()
        self._names: set[str] = set()
        self._id = ""
        self._refused_until: dict[str, float] = {}

    async def take_up(self) -> dict[str, Obstacle]:
        """Ask each store that is waited for, but for one that has lately refused the same compactions."""
        async with self._lock:
            names = set((await self._follower.certain()).chores_of(COMPACTION))
            if not names <= self._names:
                self._id, self._refused_until = secrets.token_hex(8), {}
            elif names == self._names and self.obstacles and not self._due(self.obstacles):
                return self.obstacles
            self._names, journal = names, self._follower.journal
            records = [await journal.get(COMPACTION, name) for name in names]
            waiting = {service for record in records for service in record.payloads()}
            asked = self._due(waiting)
            # Stores that share a Redis are asked at once, so that they can share one rewrite.
            met = dict(zip(asked, await asyncio.gather(*map(self._compact, asked)), strict=True))
            if done := [service for service in asked if met[service] is None]:
                await journal.write([Change(COMPACTION, name, remove=done) for name in names])
            latest = {service: met.get(service, self.obstacles.get(service)) for service in waiting}
            self._note({service: obstacle for service, obstacle in latest.items() if obstacle})
            return self.obstacles

    def _due(self, services: Iterable[str]) -> list[str]:
        return sorted(name for name in services if self._refused_until.get(name, 0) <= time.monotonic())

    async def _compact(self, service: str) -> Obstacle | None:
        if service in self._stores.retired:
            return None
        try:
            store = await self._stores.find(service)
            request = CompactStoreRequest(compaction_id=self._id)
            reply = await store.call("CompactStore", request, timeout=_COMPACT_SECONDS)
        except CdgrsError as error:
            return Obstacle.of(error)
        if not reply.obstacle or (reply.needs_action and self._accept_unerased):
            return None
        if reply.needs_action:
            self._refused_until[service] = time.monotonic() + _AFTER_REFUSAL_SECONDS
        return Obstacle(reply.obstacle, reply.needs_action)

    def _note(self, obstacles: dict[str, Obstacle]) -> None:
        for obstacle in set(obstacles.values()) - set(self.obstacles.values()):
            log.warning("an erasure is pending: %s", obstacle.reason)
        self.obstacles = obstacles
