"""A replica's copy of a journal, in memory."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import Generic, Protocol, TypeVar

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.runtime import metrics
from cdgrs.storage.journal import Head, Journal, Record

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_SLOW_FAILURE_SECONDS = 0.2


class State(Protocol):
    """What a service makes of its records."""

    def take(self, records: list[Record]) -> None:
        """Note the present value of some records. One may come twice."""

    async def settle(self) -> None:
        """Bring what was taken into effect. If this raises, it is called again later."""


S = TypeVar("S", bound=State)


class Follower(Generic[S]):
    """Refetches the records that changed, or loads a new state when the log has a gap."""

    def __init__(self, journal: Journal, new_state: Callable[[], S]) -> None:
        self.journal = journal
        self.state = new_state()
        self.head = Head()
        self.stale = True
        self._new_state = new_state
        self._lock = asyncio.Lock()
        self._rounds_begun = self._last_round_ended = 0
        self._hanging = False
        self._synced = time.monotonic()
        metrics.REPLICA_LAG.set_function(lambda: time.monotonic() - self._synced)

    async def start(self) -> None:
        """Wait until everything is loaded."""
        await self._sync()
        while self.stale:
            await asyncio.sleep(_POLL_SECONDS)
            await self._sync()

    async def current(self) -> S:
        """Return the state with every write that was acknowledged before this call.

        Without Redis it is the last known state, and `stale` is set. Once Redis has let a call time
        out, only `follow` waits for it.
        """
        if not self._hanging:
            await self._sync()
        return self.state

    async def certain(self) -> S:
        """Return the current state, or refuse rather than fall back on the last known one."""
        state = await self.current()
        if self.stale:
            raise unavailable("Redis is unavailable")
        return state

    async def follow(self) -> None:
        """Keep up between calls, using at most a fifth of the time."""
        while True:
            started = time.monotonic()
            await self._sync()
            busy = 0 if self.stale else time.monotonic() - started
            await asyncio.sleep(max(_POLL_SECONDS, 4 * busy))

    async def _sync(self) -> None:
        """Catch up. Callers that arrive during one round share the next."""
        arrived_after, was_hanging = self._rounds_begun, self._hanging
        async with self._lock:
            if self._last_round_ended > arrived_after or (self._hanging and not was_hanging):
                return
            self._rounds_begun += 1
            started = time.monotonic()
            try:
                await self._catch_up()
                self.stale, self._synced = False, started
            except CdgrsError as error:
                if not self.stale:
                    log.warning("serving the last known state: %s", error)
                self.stale = True
            self._hanging = self.stale and time.monotonic() - started > _SLOW_FAILURE_SECONDS
            self._last_round_ended = self._rounds_begun

    async def _catch_up(self) -> None:
        head = await self.journal.head()
        if head == self.head:
            return
        state, slots = self.state, await self.journal.changed(self.head, head)
        if slots is None:
            state = self._new_state()
            slots = [slot for kind in self.journal.kinds for slot in await self.journal.slots(kind)]
        async for records in self.journal.read(slots):
            state.take(records)
        await state.settle()
        self.state, self.head = state, head
