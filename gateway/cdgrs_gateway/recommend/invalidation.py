"""Telling every gateway replica whose cached contexts no longer hold."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from cdgrs.keys import key_of
from cdgrs.storage.journal import Change, Journal
from cdgrs_gateway.people.directory import EVERYONE_CHANGED, USER_CHANGED
from cdgrs_gateway.recommend.context_cache import ContextCache
from cdgrs_gateway.recommend.write_behind import WriteBehind

_MOST_NAMED = 500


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

    def changed(self, user_ids: Collection[str] | None = None) -> None:
        distinct = None if user_ids is None or len(user_ids) > 10 * _MOST_NAMED else set(user_ids)
        if distinct is None or len(distinct) > _MOST_NAMED:
            self._context.drop(None)
            self._add(Change(EVERYONE_CHANGED, ""))
        else:
            self._context.drop(map(key_of, distinct))
            for user_id in distinct:
                self._add(Change(USER_CHANGED, user_id))

    async def _write(self, entries: list[Change]) -> None:
        await self._journal.write(dict.fromkeys(entries))
