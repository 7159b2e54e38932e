"""Telling every gateway replica of changes to contexts that no domain's journal shows, such as feedback."""

from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from cdgrs.errors import CdgrsError
from cdgrs.storage.journal import Change, Journal
from cdgrs_gateway.people.directory import EVERYONE_CHANGED, USER_CHANGED
from cdgrs_gateway.recommend.context_cache import ContextCache
from cdgrs_gateway.recommend.write_behind import WriteBehind


class Invalidator(WriteBehind[Change]):
    """Drops contexts here at once, and elsewhere through the journal's log, which holds no id."""

    def __init__(self, journal: Journal, context: ContextCache) -> None:
        super().__init__()
        self._journal = journal
        self._context = context

    @contextmanager
    def changing(self, user_ids: Collection[str] | None = None) -> Iterator[None]:
        """Wrap a change to some users, or to everyone. One that fails may still have been applied."""
        try:
            yield
        finally:
            self.changed(user_ids)

    @asynccontextmanager
    async def announcing(self, user_ids: Collection[str] | None) -> AsyncIterator[None]:
        """The same, but other gateways can know before the change is acknowledged."""
        with self.changing(user_ids):
            yield
        with suppress(CdgrsError):  # The change is stored, and the news goes out when Redis is back.
            await self.flush()

    def changed(self, user_ids: Collection[str] | None = None) -> None:
        self._context.drop_users(user_ids)
        if user_ids is None:
            self._add(Change(EVERYONE_CHANGED, ""))
        for user_id in user_ids or ():
            self._add(Change(USER_CHANGED, user_id))

    async def _write(self, entries: list[Change]) -> None:
        await self._journal.write(dict.fromkeys(entries))
