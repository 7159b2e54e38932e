"""Learning from the domains who has written, so that no write depends on its gateway living to tell."""

import asyncio
from contextlib import suppress

from cdgrs.context_wire import read_keys
from cdgrs.errors import CdgrsError
from cdgrs.v1.domain_service_pb2 import ListChangedUsersRequest
from cdgrs_gateway.backends import Backend, Backends
from cdgrs_gateway.recommend.context_cache import MOST_DROPPED, ContextCache

_POLL_SECONDS = 0.3  # A writer's answers in other domains must follow within a second.
_REPLY_SECONDS = 2


class WriterWatch:
    """Follows each domain's journal, and drops the contexts of the users who changed."""

    def __init__(self, backends: Backends, contexts: ContextCache) -> None:
        self._domains = list(backends.domains.values())
        self._contexts = contexts

    async def follow(self) -> None:
        async with asyncio.TaskGroup() as group:
            for domain in self._domains:
                group.create_task(self._follow(domain))

    async def _follow(self, domain: Backend) -> None:
        position = b""
        while True:
            with suppress(CdgrsError):
                position = await self._drop_writers(domain, position)
            await asyncio.sleep(_POLL_SECONDS)

    async def _drop_writers(self, domain: Backend, since: bytes) -> bytes:
        """Return the position reached. Without one to start from, anyone may have written."""
        request = ListChangedUsersRequest(position=since)
        reply = await domain.call("ListChangedUsers", request, timeout=_REPLY_SECONDS)
        keys = read_keys(reply.user_keys)
        known = since and reply.position and len(keys) <= MOST_DROPPED
        self._contexts.drop(keys.tolist() if known else None)
        return reply.position
