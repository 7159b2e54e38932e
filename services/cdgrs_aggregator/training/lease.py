"""The lock that lets one replica at a time store a generation. It lapses soon after its holder dies."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from typing import Any

from cdgrs.errors import unavailable
from cdgrs.storage.store import Store

_LEASE_MS = 10_000
_RENEW_SECONDS = 1.0
_ASK_SECONDS = 1.0  # The status asks, and must not hang.
_POLL_SECONDS = 0.1
_IF_FREE = "return redis.call('SET', ARGV[1], ARGV[2], 'NX', 'PX', ARGV[3])"
_IF_HELD = "if redis.call('GET', ARGV[1]) == ARGV[2] then return redis.call('PEXPIRE', ARGV[1], ARGV[3]) end"


class Lease:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.prefix + "lease"

    async def is_held(self) -> bool:
        async with self._store.reaching(_ASK_SECONDS):
            return bool(await self._store.redis.exists(self._key))

    async def until_free(self) -> None:
        while await self.is_held():
            await asyncio.sleep(_POLL_SECONDS)

    async def run(self, work: Callable[[], Coroutine[Any, Any, None]]) -> bool:
        """Do the work and return True, or False if another holds the lease. Losing it stops the work."""
        token = secrets.token_hex(8)
        if not await self._store.run(_IF_FREE, self._key, token, _LEASE_MS, even_if_full=True):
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
