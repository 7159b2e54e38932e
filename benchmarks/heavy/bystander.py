"""Another caller, in a process of its own, who notes the longest wait and the most memory added."""

import multiprocessing
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import NamedTuple

import psutil

from benchmarks.heavy.stage import DOMAINS, USERS
from cdgrs.client import Client

_PAUSE_SECONDS = 0.01


class Harm(NamedTuple):
    stall_ms: float
    added_mb: float
    process: str  # the one that grew most


class Bystander:
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe

    def begin(self) -> None:
        self._pipe.send(None)
        self._pipe.recv()

    def end(self) -> Harm:
        self._pipe.send(None)
        return self._pipe.recv()


@contextmanager
def bystander(address: str, pids: Mapping[str, int]) -> Iterator[Bystander]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_watch, args=(address, pids, theirs))
    process.start()
    try:
        yield Bystander(ours)
    finally:
        process.terminate()
        process.join()


def _watch(address: str, pids: Mapping[str, int], pipe: Connection) -> None:
    processes = {name: psutil.Process(pid) for name, pid in pids.items()}
    with Client(address, key="", tls_authority="") as client, suppress(EOFError):
        while True:
            pipe.recv()
            _probe(client)
            with _added_memory(processes) as added:
                pipe.send(None)
                waits = [_probe(client)]
                while not pipe.poll(_PAUSE_SECONDS):
                    waits.append(_probe(client))
            pipe.recv()
            most = max(added, key=added.__getitem__)
            pipe.send(Harm(1000 * max(waits), added[most] / 1e6, most))


def _probe(client: Client) -> float:
    """Ask each domain for one user's list, and return the longest wait."""
    waits = []
    for domain in DOMAINS:
        began = time.perf_counter()
        client.recommend(domain, USERS[-1], brief=True)
        waits.append(time.perf_counter() - began)
    return max(waits)


@contextmanager
def _added_memory(processes: Mapping[str, psutil.Process]) -> Iterator[dict[str, int]]:
    before = {name: process.memory_info().rss for name, process in processes.items()}
    added, done = dict.fromkeys(processes, 0), threading.Event()

    def sample() -> None:
        while not done.wait(_PAUSE_SECONDS):
            for name, process in processes.items():
                added[name] = max(added[name], process.memory_info().rss - before[name])

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield added
    finally:
        done.set()
        sampler.join()
