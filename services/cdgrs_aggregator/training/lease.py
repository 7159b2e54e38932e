"""The lock that lets one replica refresh at a time. It lapses soon after its holder dies."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from typing import Any

from cdgrs.errors import unavailable
from cdgrs.storage.store import Store

_LEASE_MS = 10_000
_RENEW_SECONDS = 1.0
_ASK_SECONDS = 1.0  # The status asks, and must not hang.
_IF_HELD = "if redis.call('GET', ARGV[1]) == ARGV[2] then return redis.call('PEXPIRE', ARGV[1], ARGV[3]) end"


class Lease:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.prefix + "lease"

    async def is_held(self) -> bool:
        async with self._store.reaching(_ASK_SECONDS):
            return bool(await self._store.redis.exists(self._key))

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """Do the work and return True, or False if another holds the lease. Losing it stops the work."""
        token = secrets.token_hex(8)
        if await self._store.write(("SET", self._key, token, "NX", "PX", _LEASE_MS)) == [None]:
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
        return bool(await self._store.run(_IF_HELD, self._key, token, milliseconds, even_if_full=True))
