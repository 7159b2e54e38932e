"""When a write is safe from a failover.

In a planned failover the old master goes on taking writes for some seconds, and then throws them
away. The replica that took its place confirms none of them. So a write counts only once every replica
that is in step has confirmed it: one alone is too few, as it may be one that was not promoted.
"""

import asyncio
import time
from contextlib import suppress
from typing import Any

from redis.exceptions import RedisError

from cdgrs.errors import unavailable

ASK_FOR_REPLICAS = ("INFO", "replication")
MASTER_CHANGING = "Redis is unavailable: its master is changing"

_CONFIRM_SECONDS = 5.0
_WAIT_MS = 100
_SURVEY_EVERY_SECONDS = 0.2
_SURVEY_SECONDS = 5.0
# A new master takes no write until other services have heard of it, or they would read past the write.
_SETTLE_SECONDS = 4 * _SURVEY_EVERY_SECONDS


class Replication:
    """A master at a fixed address. If it has replicas, a write waits for one."""

    def __init__(self) -> None:
        self._needed = 0

    async def start(self) -> None:
        """Learn what there is to know before the first write."""

    async def until_settled(self) -> None:
        """Wait for a failover to end."""

    def is_master(self, connection: Any) -> bool:
        """Whether a connection still leads to the server that has every acknowledged write."""
        return True

    async def confirm(self, connection: Any, info: bytes) -> None:
        """Wait until replicas have what the connection wrote. `info` is its reply to ASK_FOR_REPLICAS."""
        give_up, at_least = time.monotonic() + _CONFIRM_SECONDS, int(b"state=online" in info)
        while self.is_master(connection):
            if not (needed := max(at_least, self._needed)):
                return
            await connection.send_command("WAIT", needed, _WAIT_MS)
            if await connection.read_response() >= needed:
                return
            if time.monotonic() > give_up:
                raise unavailable("Redis is unavailable: a replica did not confirm the write")
        raise unavailable(MASTER_CHANGING)


class SentinelReplication(Replication):
    """The master that Sentinel names. redis-py asks for it only when it connects, so this keeps asking."""

    def __init__(self, client: Any) -> None:
        super().__init__()
        self._client = client
        self._pool = client.connection_pool
        self._master: tuple[str, int] | None = None
        self._changing = True
        self._settled_at = 0.0
        self._surveying: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self._surveying is None:
            await self._survey()
            self._surveying = self._surveying or asyncio.create_task(self._keep_surveying())

    async def until_settled(self) -> None:
        await self.start()
        while self._changing or time.monotonic() < self._settled_at:
            await asyncio.sleep(_SURVEY_EVERY_SECONDS / 4)

    def is_master(self, connection: Any) -> bool:
        if self._surveying is None:  # A process that only reads, and not for long.
            return True
        return not self._changing and (connection.host, connection.port) == self._master

    async def _keep_surveying(self) -> None:
        """Without a Sentinel, what was last known stands."""
        while True:
            await asyncio.sleep(_SURVEY_EVERY_SECONDS)
            with suppress(RedisError, OSError):
                async with asyncio.timeout(_SURVEY_SECONDS):
                    await self._survey()

    async def _survey(self) -> None:
        master, name = await self._pool.get_master_address(), self._pool.service_name
        sentinel = self._pool.sentinel_manager.sentinels[0]  # The one that has just answered.
        alive = [replica for replica in await sentinel.sentinel_slaves(name) if not replica["is_sdown"]]
        state = await sentinel.sentinel_master(name)
        self._changing = "failover_in_progress" in state["flags"] or (state["ip"], state["port"]) != master
        if self._changing:
            return
        if master != self._master:
            self._master, self._needed, self._settled_at = master, 0, time.monotonic() + _SETTLE_SECONDS
        # A replica that leaves its master may have been promoted, so it counts until it is known to be down.
        linked = sum(replica["master-link-status"] == "ok" for replica in alive)
        self._needed = min(len(alive), max(1, self._needed, linked))
        # What Sentinel knows of a replica's link may be ten seconds old.
        if self._needed < len(alive):
            async with asyncio.timeout(_SURVEY_EVERY_SECONDS):
                replicas = (await self._client.info("replication")).values()
            online = sum(isinstance(each, dict) and each.get("state") == "online" for each in replicas)
            self._needed = min(len(alive), max(self._needed, online))
