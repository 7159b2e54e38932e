"""The long work of one call, done so that other calls go on: in slices, or in a thread."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_SLICE_SECONDS = 0.005
_REST_SECONDS = 0.001  # A call needs many turns of the loop, so giving up only one would not let it through.
_SMALL_MESSAGE_BYTES = 16 * 2**10

_THREAD = ThreadPoolExecutor(1, "long-work")


class Pacer:
    """Work that is shorter than one slice never waits."""

    def __init__(self) -> None:
        self._slice_ends = time.perf_counter() + _SLICE_SECONDS

    async def give_way(self) -> None:
        """Let others run if this slice is used up."""
        if time.perf_counter() > self._slice_ends:
            await asyncio.sleep(_REST_SECONDS)
            self._slice_ends = time.perf_counter() + _SLICE_SECONDS


async def paced(steps: Iterable[T]) -> AsyncIterator[T]:
    """Yield each step of a long loop, giving way in between."""
    pacer = Pacer()
    for step in steps:
        await pacer.give_way()
        yield step


async def in_turn(work: Callable[[], T]) -> T:
    """Do work in a thread, one piece at a time so that their memory does not add up."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, work)


async def by_size(message_bytes: int, work: Callable[[], T]) -> T:
    """Go through a message in plain Python: here if it is small, and otherwise in a thread."""
    return work() if message_bytes < _SMALL_MESSAGE_BYTES else await asyncio.to_thread(work)
