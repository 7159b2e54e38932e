"""A catalogue that grows from one city to many, where each query has its own members, point and minute."""

import itertools
import random
import threading
import time
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import TypeVar

import numpy as np

from benchmarks import bench
from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.generated_country import CITY_PLACES, DOMAIN, generate_country, outings
from benchmarks.speed.loaded import ON_REQUEST
from benchmarks.speed.processes import peak_memory, seconds_of
from cdgrs.client import Client, Item, QueryOptions, query

_ITEMS_A_CALL = 5_000
_NEW_GROUPS, _REGULAR_GROUPS, _QUERIES = 80, 10, 5_000
_ASK_EVERY_SECONDS, _EDIT_EVERY_SECONDS = 0.25, 1.0

T = TypeVar("T")
Outing = tuple[list[str], QueryOptions]


def measure(options: Namespace) -> Rows:
    """A city query has a distance, a price and a time. A plain one has no conditions."""
    results = {}
    for cities in options.cities:
        results[cities] = figures = _at_size(cities, options.seconds)
        for name, row in figures.items():
            yield f"{cities * CITY_PLACES:,} places: {name}", row
    for (small, before), (large, after) in itertools.pairwise(results.items()):
        for name, row in after.items():
            ratios = {key: figure / before[name][key] for key, figure in row.items()}
            yield f"{large} cities over {small}: {name}", ratios


def measure_stalls(options: Namespace) -> Rows:
    """Ask about the first city during the import."""
    for cities in (count for count in options.cities if count > 1):
        with bench.start([DOMAIN], env=ON_REQUEST) as ours:
            ask = partial(_ask_ms, ours.client, outings(1))
            with _repeated(ask, _ASK_EVERY_SECONDS) as taken:
                seconds = _import(ours.client, cities)
        figures = {"import_s": seconds, "median_ms": median(taken), "slowest_ms": max(taken)}
        yield f"{cities * CITY_PLACES:,} places", figures


def _ask_ms(client: Client, asked: Iterator[Outing]) -> float:
    members, conditions = next(asked)
    return 1000 * seconds_of(partial(client.recommend, DOMAIN, members, **conditions))


def _at_size(cities: int, seconds: float) -> dict[str, dict[str, float]]:
    with peak_memory() as memory, bench.start([DOMAIN], env=ON_REQUEST) as ours:
        (replica,) = ours.cluster.processes[DOMAIN]
        bulk = {"import_s": _import(ours.client, cities), "refresh_s": seconds_of(ours.client.refresh)}
        with load.channel_to(ours.cluster.address) as channel:
            figures = _queries(ours.client, channel.unary_unary(load.RECOMMEND), cities, seconds)
        replica.stop()
        bulk["restart_s"] = seconds_of(replica.start)
    return {"bulk": bulk | memory} | figures


def _import(client: Client, cities: int) -> float:
    """Return the seconds that it took, without those of generating the data."""
    seconds = 0.0
    for town in generate_country(cities):
        began = time.perf_counter()
        for start in range(0, len(town.items), _ITEMS_A_CALL):
            client.put_items(DOMAIN, town.items[start : start + _ITEMS_A_CALL])
        list(client.import_ratings(DOMAIN, [town.ratings]))
        seconds += time.perf_counter() - began
    return seconds


def _queries(client: Client, call: load.Call, cities: int, seconds: float) -> dict[str, dict[str, float]]:
    """Members who were seen before are a few regular groups, which come with ever new conditions."""
    supply = outings(cities)
    regulars = list(itertools.islice(supply, _REGULAR_GROUPS))
    new = [list(itertools.islice(supply, _NEW_GROUPS)) for _ in range(2)]

    def seen() -> list[Outing]:
        pairs = itertools.islice(zip(itertools.cycle(regulars), supply), _QUERIES)
        return [(members, other | {"near": own["near"]}) for (members, own), (_, other) in pairs]

    def compared(plain: list[Outing], city: list[Outing]) -> dict[str, float]:
        plain_ms = load.median_ms(call, _encoded((members, {}) for members, _ in plain), seconds)
        city_ms = load.median_ms(call, _encoded(city), seconds)
        return {"plain_ms": plain_ms, "city_ms": city_ms, "city_over_plain": city_ms / plain_ms}

    def p95_ms() -> float:
        return float(np.percentile(load.latencies(call, iter(_encoded(seen())), 4 * seconds), 95))

    priced = [item.item_id for item in next(generate_country(1)).items if item.HasField("price")]

    def edit() -> None:
        item = Item(item_id=random.choice(priced), price=random.randrange(100, 2_000))
        client.put_items(DOMAIN, [item], update_fields=["price"])

    for request in _encoded(regulars):
        call(request)
    figures = {"seen before": compared(seen(), seen())}
    calm = p95_ms()
    with _repeated(edit, _EDIT_EVERY_SECONDS):
        edited = p95_ms()
    return figures | {
        "not seen": compared(*new),
        "price edits": {"calm_p95_ms": calm, "edited_p95_ms": edited, "edited_over_calm": edited / calm},
    }


def _encoded(asked: Iterable[Outing]) -> list[bytes]:
    return [query(DOMAIN, members, **conditions).SerializeToString() for members, conditions in asked]


@contextmanager
def _repeated(work: Callable[[], T], rest_seconds: float) -> Iterator[list[T]]:
    """Do some work again and again in a thread. Yield the list of its results."""
    done, results = threading.Event(), []

    def repeat() -> None:
        while not done.wait(rest_seconds):
            results.append(work())

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield results
        finally:
            done.set()
    running.result()
