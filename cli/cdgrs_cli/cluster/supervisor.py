"""Keeping processes running, and leaving none behind."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from typing import Self

from cdgrs_cli.cluster.child import Child

# The leader of the children's process group. Its input closes when this process ends, however
# that happens, and it then kills the group.
_GUARD = ["/bin/sh", "-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]
_PATIENCE_SECONDS = 20


class Supervisor:
    """Starts children, and starts them again when they die. They end with this process at the latest.

    `held_files` are descriptors that stay open until then, such as a lock.
    """

    def __init__(self, held_files: Sequence[int] = ()) -> None:
        self._guard = subprocess.Popen(
            _GUARD,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
            pass_fds=held_files,
        )
        self._stages: list[list[Child]] = []
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._tend, name="supervisor", daemon=True)

    def add(self, children: Iterable[Child]) -> list[Child]:
        """Take on some children, not yet started. They will be stopped before those added earlier."""
        self._stages.append(list(children))
        for child in self._stages[-1]:
            child.process_group = self._guard.pid
        return self._stages[-1]

    def wait_until_ready(self) -> None:
        """Return once all children listen, and supervise from then on. Raises CdgrsError if one ends."""
        children = [child for stage in self._stages for child in stage]
        complain_at = time.monotonic() + _PATIENCE_SECONDS
        waiting = children
        # Redis listens before it reads its files, and ends if they are damaged.
        while waiting := [c for c in children if (c in waiting or c.status is not None) and not c.is_ready()]:
            time.sleep(0.02)
            if time.monotonic() > complain_at:
                complain_at += _PATIENCE_SECONDS
                _say(f"{waiting[0].name} is still starting. {waiting[0].last_words()}")
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        try:
            if self._thread.is_alive():
                self._thread.join()
            for stage in reversed(self._stages):
                for child in stage:
                    child.stop(wait=False)
                for child in stage:
                    child.join()
        finally:
            self._guard.communicate()

    def _tend(self) -> None:
        while not self._closing.wait(0.1):
            for stage in self._stages:
                for child in stage:
                    try:
                        news = child.tend()
                    except OSError as error:
                        news = f"{child.name}: {error}"
                        self._closing.wait(1)
                    if news:
                        _say(news)


def _say(line: str) -> None:
    print(line, file=sys.stderr, flush=True)
