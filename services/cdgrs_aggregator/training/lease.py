"""The lock that lets one replica refresh at a time. It lapses soon after its holder dies."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from typing import Any

from cdgrs.errors import unavailable
from cdgrs.storage.store import Store

_LEASE_MS = 10_000
_RENEW_SECONDS = 1.0
_IF_HELD = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('PEXPIRE', KEYS[1], ARGV[2]) end"


class Lease:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.prefix + "lease"

    async def is_held(self) -> bool:
        async with self._store.reaching(1):
            return bool(await self._store.redis.exists(self._key))

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """Do the work and return True, or False if another holds the lease. Losing it stops the work."""
        token = secrets.token_hex(8)
        async with self._store.reaching():
            if not await self._store.redis.set(self._key, token, nx=True, px=_LEASE_MS):
                return False
        task = asyncio.create_task(work())
        try:
            while not (await asyncio.wait([task], timeout=_RENEW_SECONDS))[0]:
                if not await self._extend(token, _LEASE_MS):
                    raise unavailable("the refresh lost its lease")
            task.result()
        finally:
            task.cancel()
            await self._extend(token, 0)
        return True

    async def _extend(self, token: str, milliseconds: int) -> bool:
        async with self._store.reaching():
            return bool(await self._store.redis.eval(_IF_HELD, 1, self._key, token, milliseconds))
