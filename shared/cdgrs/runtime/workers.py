"""Heavy work at low priority, so that queries do not wait for it."""

import asyncio
import gc
import os
import pickle
import queue
import struct
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import uvloop

from cdgrs.errors import CdgrsError, not_ready
from cdgrs.runtime.logs import request_id

Result = TypeVar("Result")

WORKER_FLAG = "--worker"
"""The argument that tells a program to take its requests from the process that started it."""

_NICENESS = 10  # Under full load this still gets a tenth of a core, so a refresh ends.
_LENGTH = struct.Struct("<Q")


def _step_back() -> None:
    """Lower the priority of the calling thread. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


_THREAD = ThreadPoolExecutor(1, "background", initializer=_step_back)


async def in_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    """Run work that mostly releases the interpreter's lock, on data that nothing else changes."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, function, *arguments)


@asynccontextmanager
async def worker(module: str) -> AsyncIterator[Callable[[Any], Awaitable[Any]]]:
    """Start a program that calls `answer_parent`, and yield a function that asks it one thing at a time.

    They talk through pipes, so it needs no port, key or file. It ends with the body, or with this process.
    """
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", module, WORKER_FLAG, stdin=pipe, stdout=pipe
    )
    requests, replies = child.stdin, child.stdout
    assert requests and replies

    async def ask(request: Any) -> Any:
        try:
            if not requests.is_closing():
                requests.write(_framed((request_id.get(), request)))
            (length,) = _LENGTH.unpack(await replies.readexactly(_LENGTH.size))
            outcome = pickle.loads(await replies.readexactly(length))
        except asyncio.IncompleteReadError:
            status = await child.wait()
            raise not_ready(f"its trainer ended with status {status}; see the service's log") from None
        if isinstance(outcome, CdgrsError):
            raise outcome
        return outcome

    try:
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
        yield ask
    finally:
        with suppress(ProcessLookupError):
            child.kill()
        requests.close()
        await child.wait()  # At its priority it can take a while to end, and until then it holds its memory.


def answer_parent(answer: Callable[[Any], Awaitable[Any]]) -> None:
    """Be a `worker`. A CdgrsError is raised again in the parent; any other failure ends this process."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read_until_orphaned, args=[requests], daemon=True).start()

    # One task takes all requests: asyncio.Runner makes a repr of each task that it runs, reply and all.
    async def serve() -> None:
        while True:
            parent_request_id, request = pickle.loads(requests.get())
            request_id.set(parent_request_id)
            try:
                outcome = await answer(request)
            except CdgrsError as error:
                outcome = error
            replies.write(_framed(outcome))
            replies.flush()

    gc.freeze()  # What the imports made lives for good, so scanning it is wasted.
    uvloop.run(serve())


def _framed(value: object) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


def _read_until_orphaned(requests: queue.SimpleQueue[bytes]) -> None:
    # Python cannot exit cleanly while a thread waits in sys.stdin itself.
    with os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
        while header := pipe.read(_LENGTH.size):
            requests.put(pipe.read(*_LENGTH.unpack(header)))
    os._exit(1)
