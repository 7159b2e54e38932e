"""One supervised process."""

import json
import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cdgrs.errors import not_ready
from cdgrs_cli.cluster.ports import is_open

_LOG_BYTES = 8 * 2**20
_STOP_SECONDS = 20
_RESTART_SECONDS = 1  # The least time between two starts.


@dataclass(eq=False)
class Child:
    """A program, where it listens, and its process if it has one. Its output goes to `log`."""

    name: str
    command: Sequence[str]
    env: Mapping[str, str] = field(repr=False)
    log: Path
    address: str = ""
    metrics_address: str = ""
    http_address: str = ""
    process_group: int = 0
    before_start: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._wanted = False
        self._started = 0.0
        self._lock = threading.RLock()

    @property
    def pid(self) -> int:
        """The id of its latest process."""
        assert self._process
        return self._process.pid

    @property
    def status(self) -> int | None:
        """The exit status of its latest process, if that has ended."""
        return self._process.poll() if self._process else None

    def start(self, wait: bool = True) -> None:
        """Run it, unless it runs already, and keep it running. By default, return once it listens."""
        with self._lock:
            self._wanted = True
            if self._process is None or self.status is not None:
                self.before_start()
                with self.log.open("ab") as output:
                    self._process = subprocess.Popen(
                        self.command,
                        env=self.env,
                        stdin=subprocess.DEVNULL,
                        stdout=output,
                        stderr=output,
                        process_group=self.process_group,
                        umask=0o077,
                    )
                self._started = time.monotonic()
        while wait and not self.is_ready():
            time.sleep(0.02)

    def is_ready(self) -> bool:
        """Say whether it listens. Raises CdgrsError with its reason if it has ended."""
        if self.status is not None:
            raise not_ready(self.why_it_ended())
        return all(is_open(address) for address in (self.address, self.http_address) if address)

    def stop(self, how: int = signal.SIGTERM, wait: bool = True) -> None:
        """Send a signal that ends it, and keep it down until `start`."""
        with self._lock:
            self._wanted = False
            self.send(how)
            self.send(signal.SIGCONT)
        if wait:
            self.join()

    def send(self, number: int) -> None:
        """Send a signal. If that ends it, the supervisor starts it again."""
        if self._process:
            self._process.send_signal(number)

    def join(self) -> None:
        """Wait for a stopped process to end, and kill it if it does not."""
        if self._process:
            try:
                self._process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()

    def tend(self) -> str | None:
        """Bound its log, and start it again if it died. Returns what the operator should hear of."""
        if self.log.exists() and self.log.stat().st_size > _LOG_BYTES:
            shutil.copyfile(self.log, self.log.with_suffix(".old"))
            os.truncate(self.log, 0)
        with self._lock:
            status = self.status
            if not self._wanted or status is None or time.monotonic() - self._started < _RESTART_SECONDS:
                return None
            if status == os.EX_CONFIG:
                self._wanted = False
                return self.why_it_ended()
            self.start(wait=False)
        return f"{self.name} ended with status {status}; starting it again"

    def why_it_ended(self) -> str:
        if self.status == os.EX_CONFIG:
            return f"{self.name}: {self.last_words()}"
        return f"{self.name} ended with status {self.status}: {self.last_words()} (see {self.log})"

    def last_words(self) -> str:
        """Return the last message of its log."""
        line = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
        try:
            return json.loads(line)["message"]
        except (ValueError, KeyError, TypeError):
            return line
