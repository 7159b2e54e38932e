"""Import, refresh and memory, on real ratings and on the generated city."""

import csv
import itertools
import sys
import tempfile
from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import redis

from benchmarks import bench, csv_files
from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.loaded import ON_REQUEST, training_file
from benchmarks.speed.processes import peak_memory, seconds_of
from cdgrs_cli.city import DOMAINS, City, generate_city


def measure_pipeline(options: Namespace) -> Rows:
    """Go from a training file to predictions for both test files, with default settings.

    Our time leaves out the cluster's start, and Surprise's includes Python's. Memory is that of
    every process: Redis, the services, their workers and the command. Sampling it slows things down, so
    it is taken in a second run.
    """
    train = training_file(options)
    with tempfile.TemporaryDirectory() as folder:
        pairs = csv_files.write_test_pairs(train.parent, Path(folder, "pairs.csv"))
        steps = _pipeline(train, pairs)
        with peak_memory() as memory:
            _pipeline(train, pairs)
        ours = steps | {"total_s": sum(steps.values())} | memory
        yield "CDGRS", ours
        if options.peers:
            command = (sys.executable, "-m", "benchmarks.peers.surprise_models", "knn", train, pairs)
            total = seconds_of(bench.run, *command, Path(folder, "peer.csv"))
            with peak_memory() as memory:
                bench.run(*command, Path(folder, "peer.csv"))
            peer = {"total_s": total} | memory
            yield "Surprise KNNWithMeans", peer
            yield "ours over theirs", {name: ours[name] / figure for name, figure in peer.items()}


def _pipeline(train: Path, pairs: Path) -> dict[str, float]:
    with bench.start(csv_files.domains_of(train)) as cluster:
        return {
            "import_s": seconds_of(cluster.cdgrs, "import", "ratings", train),
            "refresh_s": seconds_of(cluster.cdgrs, "refresh"),
            "predict_s": seconds_of(cluster.cdgrs, "predict", pairs),
        }


def measure_import(_: Namespace) -> Rows:
    """Import a million ratings through the CLI, and load the same file bare into the same Redis."""
    with bench.start(DOMAINS, env=ON_REQUEST) as ours:
        file = _write_ratings(generate_city(1_000_000), ours.folder)
        hashes: dict[str, dict[str, str]] = defaultdict(dict)
        reading = seconds_of(_read_hashes, file, hashes)
        with redis.Redis.from_url(ours.cluster.redis_url) as store:
            sending = seconds_of(_send_hashes, store, hashes)
            store.delete(*hashes)
        total = seconds_of(ours.cdgrs, "import", "ratings", file)
    yield "cdgrs import ratings", {"seconds": total}
    yield (
        "bare load, from the file",
        {"seconds": reading + sending, "ours_over_it": total / (reading + sending)},
    )
    yield "bare load, from memory", {"seconds": sending, "ours_over_it": total / sending}


def measure_scaling(options: Namespace) -> Rows:
    """Grow the city. Queries are for restaurants, its largest domain."""
    results = {}
    for size in options.sizes:
        results[size] = _at_size(size, options.seconds)
        yield f"{size:,} ratings", results[size]
    for (small, before), (large, after) in itertools.pairwise(results.items()):
        yield f"{large:,} over {small:,}", {name: after[name] / before[name] for name in after}


def _at_size(size: int, seconds: float) -> dict[str, float]:
    city = generate_city(size)
    groups = load.Groups(city.people.ids.tolist(), ["restaurants"])
    with peak_memory() as memory, bench.start(DOMAINS, env=ON_REQUEST) as ours:
        for domain, places in city.places.items():
            for start in range(0, len(places.items), 5_000):
                ours.client.put_items(domain, places.items[start : start + 5_000])
        figures = {
            "import_s": seconds_of(ours.cdgrs, "import", "ratings", _write_ratings(city, ours.folder)),
            "refresh_s": seconds_of(ours.cdgrs, "refresh"),
        }
        with load.channel_to(ours.cluster.address) as channel:
            call = channel.unary_unary(load.RECOMMEND)
            groups.introduce(call)
            figures["seen_ms"] = load.median_ms(call, groups.seen(5_000), seconds)
            figures["not_seen_ms"] = load.median_ms(call, groups.unseen(1)[0], seconds)
    return figures | memory


def _write_ratings(city: City, folder: Path) -> Path:
    def rows() -> Iterator[tuple[object, ...]]:
        for domain, ratings in city.ratings.items():
            items = np.array([item.item_id for item in city.places[domain].items], object)
            columns = (
                city.people.ids[ratings.people],
                items[ratings.places],
                ratings.stars.astype(int),
                ratings.seconds,
            )
            yield from zip(itertools.repeat(domain), *(column.tolist() for column in columns))

    return csv_files.write(folder / "ratings.csv", (*csv_files.RATING_COLUMNS, "timestamp"), rows())


def _read_hashes(file: Path, hashes: dict[str, dict[str, str]]) -> None:
    with file.open(newline="") as lines:
        for domain, user, item, rating, time in itertools.islice(csv.reader(lines), 1, None):
            hashes[f"bare:{domain}:{user}"][item] = f"{rating} {time}"


def _send_hashes(store: redis.Redis, hashes: dict[str, dict[str, str]]) -> None:
    """Send one HSET for each user and domain, in pipelines of 10,000."""
    pipeline = store.pipeline(transaction=False)
    for key, ratings in hashes.items():
        if len(pipeline.hset(key, mapping=ratings)) == 10_000:
            pipeline.execute()
    pipeline.execute()
