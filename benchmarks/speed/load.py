"""A light load generator: requests are encoded beforehand, and replies are not decoded."""

import itertools
import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median
from typing import Any

import grpc

from cdgrs.channels import channel_options
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest

RECOMMEND = "/cdgrs.v1.RecommendationService/Recommend"
CONCURRENCIES = (2, 6, 16)
POOL = 1_000

Call = Any  # A gRPC method that takes and returns bytes.


@contextmanager
def channel_to(addresses: str) -> Iterator[grpc.Channel]:
    with grpc.insecure_channel(f"ipv4:{addresses}", channel_options(20_000, 20_000)) as channel:
        grpc.channel_ready_future(channel).result(30)
        yield channel


class Groups:
    """Fresh random groups, each for a random domain. The same users and domains give the same groups."""

    def __init__(self, users: Sequence[str], domains: Sequence[str]) -> None:
        self._random = random.Random(0)
        self._domains = domains
        shuffled = self._random.sample(sorted(users), len(users))
        self.pool, self._others = shuffled[:POOL], shuffled[POOL:]

    def introduce(self, call: Call) -> None:
        """Ask about each user of the pool once in each domain."""
        for domain, start in itertools.product(self._domains, range(0, POOL, 5)):
            call(RecommendRequest(domain=domain, member_ids=self.pool[start : start + 5]).SerializeToString())

    def seen(self, count: int, size: int = 5) -> list[bytes]:
        """Return requests for members of the pool."""
        return [self._request(self._random.sample(self.pool, size)) for _ in range(count)]

    def unseen(self, parts: int, most: int = 5_000) -> list[list[bytes]]:
        """Return equal lists of requests in which each user outside the pool comes at most once."""
        starts = range(0, len(self._others) - 4, 5)[: parts * most]
        requests = [self._request(self._others[start : start + 5]) for start in starts]
        return [requests[part::parts] for part in range(parts)]

    def _request(self, members: list[str]) -> bytes:
        return RecommendRequest(
            domain=self._random.choice(self._domains), member_ids=members
        ).SerializeToString()


def latencies(call: Callable[[Any], object], requests: Iterator[Any], seconds: float) -> list[float]:
    """Make one call at a time, until the time or the requests run out. Return each one's milliseconds."""
    taken, end = [], time.perf_counter() + seconds
    for request in requests:
        began = time.perf_counter()
        call(request)
        taken.append(1000 * (time.perf_counter() - began))
        if time.perf_counter() > end:
            break
    return taken


def median_ms(call: Call, requests: list[bytes], seconds: float) -> float:
    return median(latencies(call, iter(requests), seconds))


def rate(call: Call, requests: list[bytes], seconds: float, concurrency: int) -> float:
    """Return requests a second, with so many callers that each wait for their reply."""
    shared, began = iter(requests), time.perf_counter()
    with ThreadPoolExecutor(concurrency) as pool:
        done = sum(pool.map(lambda _: len(latencies(call, shared, seconds)), range(concurrency)))
    return done / (time.perf_counter() - began)


def profile(call: Call, supplies: list[list[bytes]], seconds: float) -> dict[str, float]:
    """Return the median of single calls, and the best rate. It takes a supply of requests for each run."""
    alone, *crowded = supplies
    figures = {"median_ms": median_ms(call, alone, seconds)}
    rates = {n: rate(call, supply, seconds, n) for n, supply in zip(CONCURRENCIES, crowded, strict=True)}
    return figures | {"per_second": max(rates.values()), "concurrency": max(rates, key=rates.__getitem__)}


def seen_profile(call: Call, groups: Groups, seconds: float) -> dict[str, float]:
    return profile(call, [groups.seen(int(5_000 * seconds)) for _ in range(len(CONCURRENCIES) + 1)], seconds)


def paced(call: Call, requests: list[bytes], per_second: float, going: Callable[[], bool]) -> list[float]:
    """Send at even intervals whatever the replies do, while `going()`. A failed call takes forever.

    Time counts from when a call was due, so that a stall cannot hide by holding up the sender.
    """
    taken: list[float] = []
    sent, began = 0, time.perf_counter()
    while going() and sent < len(requests):
        due = began + sent / per_second
        time.sleep(max(due - time.perf_counter(), 0))

        def record(reply: grpc.Future, due: float = due) -> None:
            taken.append(float("inf") if reply.exception() else 1000 * (time.perf_counter() - due))

        call.future(requests[sent], timeout=30).add_done_callback(record)
        sent += 1
    while len(taken) < sent:
        time.sleep(0.01)
    return taken
