"""Learning from the domains who has written, so that no write depends on its gateway living to tell."""

import asyncio
from contextlib import suppress

from cdgrs.errors import CdgrsError
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.recommend.context_cache import MOST_DROPPED, ContextCache

_POLL_SECONDS = 0.3  # A writer's answers in other domains must follow within a second.


class WriterWatch:
    """Follows each domain's journal, and drops the contexts of the users who changed."""

    def __init__(self, backends: Backends, contexts: ContextCache) -> None:
        self._backends = backends
        self._contexts = contexts

    async def follow(self) -> None:
        followed: set[str] = set()
        async with asyncio.TaskGroup() as group:
            while True:
                for domain in self._backends.domains.keys() - followed:
                    group.create_task(self._follow(domain))
                    followed.add(domain)
                await asyncio.sleep(_POLL_SECONDS)

    async def _follow(self, domain: str) -> None:
        position = b""
        while True:
            with suppress(CdgrsError):
                position = await self._drop_writers(domain, position)
            await asyncio.sleep(_POLL_SECONDS)

    async def _drop_writers(self, domain: str, since: bytes) -> bytes:
        """Return the position reached. Without one to start from, anyone may have written."""
        position, keys = await self._backends.changed_users(domain, since)
        self._contexts.drop(keys if since and position and len(keys) <= MOST_DROPPED else None)
        return position
