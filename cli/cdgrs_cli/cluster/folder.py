"""A cluster's data folder."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cdgrs.errors import invalid

_LOCK_WAIT_SECONDS = 2  # The processes of a cluster that was just killed take a moment to end.


@contextmanager
def claim(folder: Path) -> Iterator[int]:
    """Make the folder, lock it against a second cluster, and yield the lock's file descriptor.

    The subfolders are private even if the folder already existed and is not.
    """
    with ExitStack() as stack:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            for name in ("redis", "logs"):
                (folder / name).mkdir(0o700, exist_ok=True)
            lock = stack.enter_context((folder / "redis" / "lock").open("w"))
        except OSError as error:
            raise invalid("data-dir", f"cannot use {folder}: {error.strerror}") from None
        deadline = time.monotonic() + _LOCK_WAIT_SECONDS
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise invalid("data-dir", f"another cluster is running in {folder}") from None
                time.sleep(0.05)
        yield lock.fileno()
