"""A replica's copy of a journal, in memory."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, Protocol, TypeVar

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.runtime import metrics
from cdgrs.runtime.readiness import Readiness
from cdgrs.storage.failures import RedisRefusalError
from cdgrs.storage.journal import Head, Journal, Record

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_SLOW_FAILURE_SECONDS = 0.2
_LONGEST_REST_SECONDS = 2.0
_FAR_BEHIND_RECORDS = 1_000
_LONG_AWAY_SECONDS = 2 * _LONGEST_REST_SECONDS


class State(Protocol):
    """What a service makes of its records."""

    def take(self, records: list[Record]) -> None:
        """Note the present value of some records. One may come twice."""

    async def settle(self) -> None:
        """Bring what was taken into effect. If this raises, it is called again later."""


S = TypeVar("S", bound=State)


class Follower(Generic[S]):
    """Refetches the records that changed, or loads a new state when the log has a gap.

    It goes on reading the log while it loads, so the log need not outlast a load. While it is far behind,
    or without Redis, `readiness` sends callers to other replicas.
    """

    def __init__(self, journal: Journal, new_state: Callable[[], S]) -> None:
        self.journal = journal
        self.state = new_state()
        self.head = Head()
        self.readiness = Readiness()
        self._new_state = new_state
        self._failure: CdgrsError | None = unavailable("Redis is unavailable")
        self._taking = self.state  # During a load, the state that is to replace `state`.
        self._noted = Head()  # How far the log has been read.
        self._due: dict[str, None] | None = {}  # The slots to fetch to get there. None is all of them.
        self._fetching: asyncio.Task[None] | None = None
        self._lock = asyncio.Lock()
        self._rounds_begun = self._last_round_ended = 0
        self._hanging = False
        self._synced = time.monotonic()
        metrics.REPLICA_LAG.set_function(lambda: time.monotonic() - self._synced)

    @property
    def stale(self) -> bool:
        """Whether the last attempt to catch up failed."""
        return self._failure is not None

    async def start(self) -> None:
        """Wait until everything is loaded. An outage is waited out, and a refusal raised."""
        await self._sync()
        while self._failure:
            if isinstance(self._failure, RedisRefusalError):
                raise self._failure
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
        if self._failure:
            raise CdgrsError(self._failure.code, self._failure.message)
        return state

    async def give_way(self) -> None:
        """Wait for those who are catching up now, without catching up."""
        async with self._lock:
            pass

    async def follow(self) -> None:
        """Keep up between calls. It rests four times as long as it worked, to leave an import room."""
        while True:
            started = time.monotonic()
            await self._sync()
            busy = 0 if self.stale else time.monotonic() - started
            await asyncio.sleep(min(max(_POLL_SECONDS, 4 * busy), _LONGEST_REST_SECONDS))

    async def _sync(self) -> None:
        """Catch up. Callers that arrive during one round share the next."""
        arrived_after, was_hanging = self._rounds_begun, self._hanging
        async with self._lock:
            if self._last_round_ended > arrived_after or (self._hanging and not was_hanging):
                return
            self._rounds_begun += 1
            started = time.monotonic()
            if started - self._synced > _LONG_AWAY_SECONDS:  # Callers would come before Redis has answered.
                self.readiness.set(False)
            try:
                await self._catch_up()
                self._failure, self._synced = None, started
            except CdgrsError as error:
                if not self.stale:
                    log.warning("serving the last known state: %s", error)
                self._failure = error
            self._hanging = self.stale and time.monotonic() - started > _SLOW_FAILURE_SECONDS
            self._last_round_ended = self._rounds_begun
            self.readiness.set(not self.stale and not self._is_far_behind())

    async def _catch_up(self) -> None:
        await self._finish_fetching()
        await self._note_changes()
        if self._due == {} and self._noted == self.head and self._taking is self.state:
            return
        if self._is_far_behind():
            self.readiness.set(False)
        self._fetching = asyncio.create_task(self._fetch())
        await self._finish_fetching()

    async def _finish_fetching(self) -> None:
        """A caller who gives up leaves the work running, or a load longer than deadlines would never end."""
        if self._fetching:
            await asyncio.wait([self._fetching])
            done, self._fetching = self._fetching, None
            done.result()

    def _is_far_behind(self) -> bool:
        return self._due is None or len(self._due) > _FAR_BEHIND_RECORDS

    async def _note_changes(self) -> None:
        head = await self.journal.head()
        if head != self._noted and self._due is not None:
            slots = await self.journal.changed(self._noted, head) if self._noted.sequence else None
            self._due = None if slots is None else self._due | dict.fromkeys(slots)
        self._noted = head

    async def _fetch(self) -> None:
        """Bring the state to the noted head. After a failure, what was not taken is still due."""
        head, noted_at = self._noted, time.monotonic()
        if self._due is None:
            slots = [slot for kind in self.journal.kinds for slot in await self.journal.slots(kind)]
            self._taking = self._new_state()
        else:
            slots = list(self._due)
        self._due, taken = {}, 0
        try:
            async for records in self.journal.read(slots):
                self._taking.take(records)
                taken += len(records)
                if time.monotonic() - noted_at > _POLL_SECONDS:
                    with suppress(CdgrsError):
                        await self._note_changes()
                    noted_at = time.monotonic()
        finally:
            if self._due is not None:
                self._due = dict.fromkeys(slots[taken:]) | self._due
        await self._taking.settle()
        self.state, self.head = self._taking, head
