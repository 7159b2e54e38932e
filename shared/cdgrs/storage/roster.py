"""The domains and trainers that have joined a running cluster, each under its gRPC target.

An entry outlives its process. A domain that is down is still named in answers, and erasures wait for it.
"""

import asyncio
from collections.abc import Callable
from typing import Literal, get_args

from grpc import StatusCode

from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ClusterSettings, ServiceSettings
from cdgrs.storage.store import Store

Role = Literal["domains", "trainers"]

_POLL_SECONDS = 0.5
_ENTER = "return redis.call('HSET', ARGV[1], ARGV[2], ARGV[3])"


async def join(store: Store, settings: ServiceSettings, role: Role, domain: str, target: str) -> None:
    await store.run(_ENTER, _key(settings, role), domain, target, even_if_full=True)


async def leave(store: Store, settings: ServiceSettings, domain: str) -> bool:
    """Strike off a domain and its trainer. Say whether either had joined."""
    return any(await store.write(*(("HDEL", _key(settings, role), domain) for role in get_args(Role))))


class Roster:
    """What a caller of the domains sees of it, which is nothing without `CDGRS_OPEN_ROSTER`."""

    def __init__(self, store: Store, settings: ClusterSettings) -> None:
        self._store = store
        self._settings = settings

    async def read(self, role: Role) -> dict[str, str]:
        if not self._settings.open_roster:
            return {}
        async with self._store.reaching():
            entries = await self._store.redis.hgetall(_key(self._settings, role))
        return {domain.decode(): target.decode() for domain, target in sorted(entries.items())}

    async def start(self, admit: Callable[[dict[str, str]], None]) -> None:
        """Pass the domains to `admit` once, waiting for Redis if need be."""
        while True:
            try:
                return admit(await self.read("domains"))
            except CdgrsError as error:
                if error.code != StatusCode.UNAVAILABLE:
                    raise
            await asyncio.sleep(_POLL_SECONDS)

    async def follow(self, admit: Callable[[dict[str, str]], None]) -> None:
        """Keep passing the domains to `admit`, for good."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            await self.start(admit)


def _key(settings: ServiceSettings, role: Role) -> str:
    return f"{settings.redis_prefix}:roster:{role}"
