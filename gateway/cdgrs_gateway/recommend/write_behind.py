"""Writes that no caller waits for. Redis syncs its disk for each write, so they go in batches."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Generic, TypeVar

from cdgrs.errors import CdgrsError
from cdgrs.runtime.server import in_background

T = TypeVar("T")

DELAY_SECONDS = 0.1
_BATCH_COST = 2_000  # Redis does nothing else while it takes a batch.
_BACKLOG = 20_000
_LAST_FLUSH_SECONDS = 2


class WriteBehind(ABC, Generic[T]):
    """A queue of entries that are safe to write twice. While Redis is away, the newest ones wait."""

    def __init__(self) -> None:
        self._waiting: deque[T] = deque(maxlen=_BACKLOG)
        self._due = asyncio.Event()
        self._flushing = asyncio.Lock()

    @abstractmethod
    async def _write(self, entries: list[T]) -> None: ...

    def _cost(self, entry: T) -> int:
        return 1

    def _add(self, entry: T) -> None:
        self._waiting.append(entry)
        self._due.set()

    async def flush(self) -> None:
        """Write everything that was added before this call."""
        async with self._flushing:
            due = len(self._waiting)
            while due > 0 and (batch := self._next_batch()):
                due -= len(batch)
                try:
                    await self._write(batch)
                except (CdgrsError, asyncio.CancelledError):
                    self._waiting = deque([*batch, *self._waiting], _BACKLOG)
                    self._due.set()
                    raise

    def _next_batch(self) -> list[T]:
        batch, cost = [], 0
        while self._waiting and cost < _BATCH_COST:
            batch.append(self._waiting.popleft())
            cost += self._cost(batch[-1])
        return batch

    @asynccontextmanager
    async def writing_behind(self) -> AsyncIterator[None]:
        """Flush shortly after each addition, and on the way out."""
        try:
            async with in_background(self._flush_when_due):
                yield
        finally:
            with suppress(CdgrsError, TimeoutError):
                await asyncio.wait_for(self.flush(), _LAST_FLUSH_SECONDS)

    async def _flush_when_due(self) -> None:
        while await self._due.wait():
            await asyncio.sleep(DELAY_SECONDS)
            self._due.clear()
            with suppress(CdgrsError):
                await self.flush()
