"""Starting other programs, and measuring the time and memory of all that a benchmark has started."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

import psutil

from cdgrs_cli.cluster.ports import Ports, is_open

_SAMPLE_SECONDS = 1.0


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


@contextmanager
def serving(module: str, *arguments: object) -> Iterator[str]:
    """Run `python -m module ADDRESS arguments` on one thread of maths. Yield the address once it listens."""
    with closing(Ports()) as ports:
        address = ports.reserve()
        env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        with subprocess.Popen(
            [sys.executable, "-m", module, address, *map(str, arguments)], env=env
        ) as process:
            try:
                while not is_open(address):
                    if process.poll() is not None:
                        raise RuntimeError(f"{module} exited with {process.returncode}")
                    time.sleep(0.05)
                yield address
            finally:
                process.terminate()


@contextmanager
def peak_memory() -> Iterator[dict[str, float]]:
    """Yield a dictionary that holds the highest total memory of this process's descendants, in MB.

    PSS divides a shared page among its processes, while RSS counts it for each. Needs Linux.
    """
    peak = {"peak_pss_mb": 0.0, "peak_rss_mb": 0.0}
    done = threading.Event()

    def watch() -> None:
        while not done.wait(_SAMPLE_SECONDS):
            sizes = []
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    sizes.append(process.memory_full_info())
            peak["peak_pss_mb"] = max(peak["peak_pss_mb"], sum(size.pss for size in sizes) / 1e6)
            peak["peak_rss_mb"] = max(peak["peak_rss_mb"], sum(size.rss for size in sizes) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        done.set()
        watcher.join()
