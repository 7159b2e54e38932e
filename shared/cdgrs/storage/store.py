"""One service's part of a Redis: the connection, the key prefix and the checks at start."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import redis.asyncio as redis
from grpc import StatusCode
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from cdgrs.errors import CdgrsError, not_ready, unavailable
from cdgrs.names import split_address
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.failures import explain

log = logging.getLogger(__name__)

FORMAT_VERSION = b"1"
_BLOB_CHUNK_BYTES = 2**20


class Store:
    """The keys under `<prefix>:<owner>:`. Use `redis` inside `reaching()`."""

    def __init__(self, settings: ServiceSettings, owner: str) -> None:
        self.prefix = f"{settings.redis_prefix}:{owner}:"
        self.redis: Any = _connect(settings)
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
                    await self._check_safety()
                    found = await self.redis.set(self.prefix + "format", FORMAT_VERSION, nx=True, get=True)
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

    async def put_blob(self, name: str, data: bytes) -> None:
        """Store a large value in pieces, so that Redis is never busy for long. Name it only afterwards."""
        key = f"{self.prefix}blob:{name}"
        await self.drop_blob(name)
        for start in range(0, len(data), _BLOB_CHUNK_BYTES):
            async with self.reaching():
                await self.redis.rpush(key, data[start : start + _BLOB_CHUNK_BYTES])

    async def get_blob(self, name: str) -> bytes:
        """Return a value that `put_blob` stored."""
        key, chunks = f"{self.prefix}blob:{name}", []
        async with self.reaching(60):
            for index in range(await self.redis.llen(key)):
                chunks.append(await self.redis.lindex(key, index))
        if not chunks or None in chunks:
            raise unavailable(f"{name} was replaced while it was being read")
        return b"".join(chunks)

    async def drop_blob(self, name: str) -> None:
        async with self.reaching():
            await self.redis.unlink(f"{self.prefix}blob:{name}")

    async def config(self, name: str) -> str | None:
        """Return one of Redis's settings, or None where CONFIG is hidden, as hosted servers often do."""
        try:
            return (await self.redis.config_get(name)).get(name)
        except ResponseError:
            return None

    async def _check_safety(self) -> None:
        if self._accept_unsafe:
            return
        info = await self.redis.info()
        if info.get("loading"):  # Until it has read its files, Redis reports that it keeps none.
            raise unavailable("Redis is loading its data")
        fsync = await self.config("appendfsync")
        faults = {
            "appendonly is off": not info.get("aof_enabled"),
            "appendfsync is no": fsync == "no",
            f"maxmemory-policy is {info.get('maxmemory_policy')}": (
                info.get("maxmemory") and info.get("maxmemory_policy") != "noeviction"
            ),
        }
        if found := [fault for fault, holds in faults.items() if holds]:
            raise not_ready(
                f"this Redis could lose data: {', '.join(found)}. "
                "Change that, or set CDGRS_ACCEPT_UNSAFE_REDIS=true"
            )


def _connect(settings: ServiceSettings) -> redis.Redis:
    """Return a client without retries, which could apply a write twice, and without its own timeouts."""
    url = settings.redis_url.get_secret_value()
    options: dict[str, Any] = {"protocol": 2, "socket_timeout": None, "retry": Retry(NoBackoff(), 0)}
    if settings.redis_password:
        options["password"] = settings.redis_password.get_secret_value()
    if url.startswith("rediss:") and settings.tls_authority:
        options["ssl_ca_certs"] = str(settings.tls_authority)
    try:
        options |= parse_url(url)
    except ValueError as error:
        raise not_ready(f"CDGRS_REDIS_URL: {error}") from None
    if not settings.redis_sentinels:
        return redis.Redis.from_pool(redis.BlockingConnectionPool(max_connections=32, **options))
    # With Sentinel, the URL's host is the name of the master.
    master = options.pop("host")
    options.pop("port", None)
    options["ssl"] = options.pop("connection_class", None) is not None
    watch = {name: value for name, value in options.items() if name != "db"} | {"socket_timeout": 0.5}
    sentinels = [split_address(address) for address in settings.redis_sentinels]
    return redis.Sentinel(sentinels, sentinel_kwargs=watch).master_for(
        master, max_connections=1024, **options
    )
