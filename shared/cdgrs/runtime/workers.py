"""Heavy work at low priority, so that queries do not wait for it."""

import asyncio
import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from cdgrs.errors import CdgrsError, not_ready

Result = TypeVar("Result")

_NICENESS = 10  # Under full load this still gets a tenth of a core, so a refresh ends.


def _step_back() -> None:
    """Lower the priority of the calling thread. Only Linux has a priority for each thread."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


_THREAD = ThreadPoolExecutor(1, "background", initializer=_step_back)


async def in_thread(function: Callable[..., Result], *arguments: Any) -> Result:
    """Run work that mostly releases the interpreter's lock, on data that nothing else changes."""
    return await asyncio.get_running_loop().run_in_executor(_THREAD, function, *arguments)


async def in_process(function: Callable[..., Result], *arguments: Any) -> Result:
    """Run a module's function in a new process, which ends if this call is cancelled or this process dies."""
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", __name__, stdin=pipe, stdout=pipe
    )
    assert child.stdin and child.stdout
    try:
        child.stdin.write(pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL))
        reply = await child.stdout.read()
        await child.wait()
    finally:
        if child.returncode is None:
            child.kill()
        child.stdin.close()
    if child.returncode:
        raise not_ready(f"a worker process ended with status {child.returncode}; see the service's log")
    outcome = pickle.loads(reply)
    if isinstance(outcome, CdgrsError):
        raise outcome
    return outcome


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _work() -> None:
    os.nice(_NICENESS)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    function, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        outcome = function(*arguments)
    except CdgrsError as error:
        outcome = error
    pickle.dump(outcome, replies, pickle.HIGHEST_PROTOCOL)
    replies.close()
    os._exit(0)


if __name__ == "__main__":
    _work()
