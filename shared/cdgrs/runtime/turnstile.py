"""Bounds the calls that a service works on, and those that wait."""

import asyncio
import time
from collections import deque

from grpc import StatusCode

from cdgrs.errors import CdgrsError
from cdgrs.runtime.failures import OVERLOADED

_WAITING_PER_PLACE = 8
_WAIT_SECONDS = 0.5
_ARRIVALS_PER_START = 16


class Turnstile:
    """Lets `places` calls run, and others wait in order. A burst thus waits; an overload is refused.

    A call is refused at once when the line is full, or when its head has waited half a second.
    """

    def __init__(self, places: int) -> None:
        self._places = places
        self._running = 0
        self._line: deque[tuple[float, asyncio.Future[None]]] = deque()
        self._held = 0  # calls handed over since a backlog began

    async def enter(self) -> None:
        """Wait for a place, or raise RESOURCE_EXHAUSTED. Whoever gets one must `leave`."""
        if self._running < self._places and not self._held:
            self._running += 1
            return
        line, now = self._line, time.monotonic()
        if line and (len(line) >= _WAITING_PER_PLACE * self._places or now - line[0][0] > _WAIT_SECONDS):
            raise CdgrsError(StatusCode.RESOURCE_EXHAUSTED, OVERLOADED)
        turn = asyncio.get_running_loop().create_future()
        line.append((now, turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave()
            raise

    def leave(self) -> None:
        self._running -= 1
        if not self._held:
            self._call_next(1)

    def pace(self, backlog: bool) -> None:
        """Note that gRPC is handing over a call. While it has a backlog, taking that in comes first."""
        self._held = self._held + 1 if backlog else 0
        if self._held % _ARRIVALS_PER_START == 0:
            self._call_next(1 if backlog else self._places)

    def _call_next(self, most: int) -> None:
        while most and self._line and self._running < self._places:
            _, turn = self._line.popleft()
            if not turn.cancelled():
                turn.set_result(None)
                self._running += 1
                most -= 1
