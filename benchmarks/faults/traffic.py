"""Steady reads and writes, with a record of what became of each."""

import itertools
import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import uuid4

from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs.v1.rating_service_pb2 import PutRatingsRequest, Rating

TARGET, SOURCE = "restaurants", "hotels"
PAGE_SIZE = 10
_PAUSE_SECONDS = 0.02
_PATIENCE_SECONDS = 120


@dataclass
class Read:
    """`problem` is empty if the answer was valid."""

    started: float
    seconds: float
    problem: str
    unreachable: Sequence[str] = ()


@dataclass
class Record:
    reads: list[Read] = field(default_factory=list)
    acknowledged: dict[tuple[str, str, str], float] = field(default_factory=dict)
    slowest_write: float = 0.0
    retries: int = 0
    not_new: int = 0


def wait_for(condition: Callable[[], object]) -> None:
    """Return once the condition holds."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > give_up:
            raise TimeoutError(f"not so after {_PATIENCE_SECONDS} s")
        time.sleep(_PAUSE_SECONDS)


def read(client: Client, users: Sequence[str]) -> Read:
    """Ask for a group of three. With needs lifted, a valid answer is a full page of different items."""
    started = time.monotonic()
    try:
        answer = client.recommend(TARGET, random.sample(users, 3), ignore_needs=True)
    except CdgrsError as error:
        return Read(started, time.monotonic() - started, f"{error.code.name}: {error}")
    items = {each.item_id for each in answer.recommendations}
    problem = "" if len(items) == PAGE_SIZE else f"{len(items)} items"
    return Read(started, time.monotonic() - started, problem, list(answer.unreachable))


def write(client: Client, domain: str, record: Record) -> None:
    """Store a rating that nobody has given before, resending it under one request id until it is answered."""
    rating = Rating(
        user_id=f"writer-{random.randrange(200)}", item_id=uuid4().hex, rating=random.randint(1, 5)
    )
    request = PutRatingsRequest(domain=domain, ratings=[rating], request_id=uuid4().hex)
    started = time.monotonic()
    while True:
        try:
            counts = client.stubs.rating.PutRatings(request).counts
            break
        except CdgrsError:
            if time.monotonic() - started > _PATIENCE_SECONDS:
                raise
            record.retries += 1
            time.sleep(_PAUSE_SECONDS)
    record.acknowledged[domain, rating.user_id, rating.item_id] = rating.rating
    record.slowest_write = max(record.slowest_write, time.monotonic() - started)
    record.not_new += counts.stored != 1


@contextmanager
def steady_traffic(client: Client, users: Sequence[str], write_to: Sequence[str]) -> Iterator[Record]:
    """Run two readers, and a writer for each entry of `write_to`, beside the body."""
    record, stop = Record(), threading.Event()

    def repeat(step: Callable[[], None]) -> None:
        while not stop.wait(_PAUSE_SECONDS):
            step()

    readers = itertools.repeat(lambda: record.reads.append(read(client, users)), 2)
    writers = [lambda domain=domain: write(client, domain, record) for domain in write_to]
    with ThreadPoolExecutor(2 + len(writers)) as pool:
        running = [pool.submit(repeat, step) for step in (*readers, *writers)]
        try:
            yield record
        finally:
            stop.set()
    for each in running:
        each.result()
