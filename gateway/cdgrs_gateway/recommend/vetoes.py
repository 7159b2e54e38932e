"""A copy of everyone's vetoes, so that they hold for queries that do not or cannot ask the aggregator."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs_gateway.backends import Backends

_POLL_SECONDS = 1.0  # A gateway may have died between a verdict and its announcement.
_WAIT_SECONDS = 1.0


class Vetoes:
    """Follows the aggregator's verdicts in rounds. After news of a change, queries wait for the next."""

    def __init__(self, backends: Backends) -> None:
        self._backends = backends
        self._by_user: dict[int, dict[str, list[str]]] = {}
        self._position = b""
        self._news = asyncio.Event()
        self._awaited_round = self._next_round = asyncio.Event()  # Each is set when its round has ended.
        self._missed_news = False

    def of(self, user_id: str, domain: str) -> Sequence[str]:
        """Return the items whose verdict from a user is bad."""
        return self._by_user.get(key_of(user_id), {}).get(domain, ()) if self._by_user else ()

    def note_change(self) -> None:
        self._awaited_round = self._next_round
        self._news.set()

    async def catch_up(self) -> bool:
        """Wait briefly for the changes that have been noted, and say whether the copy has them."""
        if self._missed_news and self._backends.aggregator.connected:  # It is back before the next poll.
            self.note_change()
        if not (awaited := self._awaited_round).is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(awaited.wait(), _WAIT_SECONDS)
        return awaited.is_set() and not self._missed_news

    async def follow(self) -> None:
        while True:
            self._news.clear()
            this_round, self._next_round = self._next_round, asyncio.Event()
            has_news = this_round is self._awaited_round
            try:
                await self._fetch()
                self._missed_news = False
            except CdgrsError:
                self._missed_news |= has_news
            this_round.set()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), _POLL_SECONDS)

    async def _fetch(self) -> None:
        changed = await self._backends.changed_vetoes(self._position)
        if changed.everyone:
            self._by_user.clear()
        for key, by_domain in changed.by_user.items():
            if by_domain:
                self._by_user[key] = by_domain
            else:
                self._by_user.pop(key, None)
        self._position = changed.position
