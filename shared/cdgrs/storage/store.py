"""One service's part of a Redis: the key prefix, the checks at start, and the one way to write."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

from grpc import StatusCode
from redis.exceptions import RedisError, ResponseError

from cdgrs.errors import CdgrsError, not_ready, unavailable
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage import safety
from cdgrs.storage.connection import connect
from cdgrs.storage.failover import ASK_FOR_REPLICAS, Replication, SentinelReplication
from cdgrs.storage.failures import RedisFullError, explain

log = logging.getLogger(__name__)

FORMAT_VERSION = b"1"
_BLOB_CHUNK_BYTES = 2**20
_SET_IF_ABSENT = "return redis.call('SET', ARGV[1], ARGV[2], 'NX', 'GET')"
# Redis counts a request among its memory, so it refuses large writes a little before it is at its limit.
_LAST_BYTES, _LAST_SHARE = 8 * 2**20, 0.1


class Store:
    """The keys under `<prefix>:<owner>:`. Read by `redis` in `reaching()`; write by `write` or `run`."""

    def __init__(self, settings: ServiceSettings, owner: str) -> None:
        self.prefix = f"{settings.redis_prefix}:{owner}:"
        self.redis: Any = connect(settings)
        self.replication = SentinelReplication(self.redis) if settings.redis_sentinels else Replication()
        self._accept_unsafe = settings.accept_unsafe_redis

    @asynccontextmanager
    async def reaching(self, seconds: float | None = 10) -> AsyncIterator[None]:
        """Bound the time of some Redis commands. An outage is UNAVAILABLE, a refusal RedisRefusalError."""
        try:
            async with asyncio.timeout(seconds):
                yield
        except (RedisError, OSError) as error:
            raise explain(error) from None

    async def open(self) -> None:
        """Wait for Redis. Refuse one that could lose data, or a store of another format."""
        while True:
            try:
                async with self.reaching():
                    await self._check_server()
                    await self.replication.start()
                    found = await self.redis.get(self.prefix + "format")
                if found is None:
                    found = await self.run(
                        _SET_IF_ABSENT, self.prefix + "format", FORMAT_VERSION, even_if_full=True
                    )
                break
            except CdgrsError as error:
                if error.code != StatusCode.UNAVAILABLE:
                    raise
                log.info("waiting for Redis: %s", error)
                await asyncio.sleep(0.25)
        if found not in (None, FORMAT_VERSION):
            raise not_ready(
                f"the store {self.prefix} has format {found.decode()}, and this version reads only "
                f"format {FORMAT_VERSION.decode()}; it was left untouched"
            )

    async def write(self, *commands: Sequence[Any], seconds: float = 10) -> list[Any]:
        """Send commands, and return their raw replies once no failover can undo them.

        After UNAVAILABLE they may or may not have been applied.
        """
        pool = self.redis.connection_pool
        async with self.reaching(seconds):
            await self.replication.until_settled()
            connection = await pool.get_connection()
            try:
                return await self._write_on(connection, commands)
            except BaseException:
                await connection.disconnect(nowait=True)  # Replies may be left unread.
                raise
            finally:
                await pool.release(connection)

    async def run(self, script: str, *arguments: Any, even_if_full: bool = False) -> Any:
        """Write with a Lua script. A full Redis refuses the whole of it, unless told otherwise.

        Without its first line, Redis would let a script store anything once it had deleted something.
        """
        first_line = "#!lua flags=allow-oom" if even_if_full else "#!lua"
        return (await self.write(("EVAL", f"{first_line}\n{script}", 0, *arguments)))[0]

    async def is_full(self) -> bool:
        """Whether Redis is known to be at `maxmemory`, or so near that it may refuse a write."""
        with suppress(CdgrsError):
            async with self.reaching(1):
                memory = await self.redis.info("memory")
            if limit := memory.get("maxmemory"):
                room = limit - memory["used_memory"] + memory.get("mem_not_counted_for_evict", 0)
                return room < min(_LAST_BYTES, _LAST_SHARE * limit)
        return False

    async def put_blob(self, name: str, data: bytes) -> None:
        """Store a large value in pieces, so that Redis is never busy for long. Name it only afterwards."""
        key = f"{self.prefix}blob:{name}"
        await self.drop_blob(name)
        try:
            for start in range(0, len(data), _BLOB_CHUNK_BYTES):
                await self.write(("RPUSH", key, data[start : start + _BLOB_CHUNK_BYTES]))
        except RedisFullError:
            await self.drop_blob(name)
            raise

    async def get_blob(self, name: str) -> bytes:
        """Return a value that `put_blob` stored, or no bytes if it is missing."""
        key, chunks = f"{self.prefix}blob:{name}", []
        async with self.reaching(60):
            if await self.redis.type(key) != b"list":
                return b""
            for index in range(await self.redis.llen(key)):
                chunks.append(await self.redis.lindex(key, index))
        return b"" if None in chunks else b"".join(chunks)

    async def rename_blob(self, name: str, new_name: str) -> None:
        await self.write(("RENAME", f"{self.prefix}blob:{name}", f"{self.prefix}blob:{new_name}"))

    async def blob_names(self, start: str) -> set[str]:
        """Return the names that start so. It looks at every key in Redis."""
        prefix = f"{self.prefix}blob:"
        async with self.reaching(60):
            keys = self.redis.scan_iter(f"{prefix}{start}*", count=5000)
            return {key.decode().removeprefix(prefix) async for key in keys}

    async def drop_blob(self, name: str) -> None:
        await self.write(("UNLINK", f"{self.prefix}blob:{name}"))

    async def config(self, name: str) -> str | None:
        """Return one of Redis's settings, or None where CONFIG is hidden, as hosted servers often do."""
        try:
            return (await self.redis.config_get(name)).get(name)
        except ResponseError:
            return None

    async def _write_on(self, connection: Any, commands: Sequence[Sequence[Any]]) -> list[Any]:
        await connection.send_packed_command(connection.pack_commands([ASK_FOR_REPLICAS, *commands]))
        info = b""
        with suppress(ResponseError):  # Only a Redis that was accepted as unsafe denies INFO.
            info = await connection.read_response()
        replies = [await connection.read_response() for _ in commands]
        await self.replication.confirm(connection, info)
        return replies

    async def _check_server(self) -> None:
        info = {}
        try:
            info = await self.redis.info()
        except ResponseError as error:
            if explain(error).code == StatusCode.UNAVAILABLE:
                raise
        safety.check_kind(info)
        if info.get("loading"):  # Until it has read its files, Redis reports that it keeps none.
            raise unavailable("Redis is loading its data")
        if not self._accept_unsafe:
            safety.check_durability(info, await self.config("appendfsync"))
