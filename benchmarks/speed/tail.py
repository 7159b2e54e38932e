"""The slowest queries at half load, while ratings arrive and a refresh runs."""

import random
import time
from argparse import Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from benchmarks import csv_files
from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.loaded import review_groups, training_file, with_reviews
from cdgrs.v1.rating_service_pb2 import PutRatingsRequest, Rating

WRITES_PER_SECOND = 100


def measure(options: Namespace) -> Rows:
    """Writes come from random users, in proportion to their activity; queries are for members seen before."""
    groups, seconds = review_groups(options), 4 * options.seconds
    rows = random.Random(0).choices(
        csv_files.read(training_file(options)), k=int(2 * seconds * WRITES_PER_SECOND)
    )
    writes = [
        PutRatingsRequest(
            domain=row["domain"], ratings=[Rating(user_id=row["user_id"], item_id=row["item_id"], rating=3)]
        ).SerializeToString()
        for row in rows
    ]
    with (
        with_reviews(options) as ours,
        load.channel_to(ours.cluster.address) as channel,
        ThreadPoolExecutor() as pool,
    ):
        ask, put = (
            channel.unary_unary(load.RECOMMEND),
            channel.unary_unary("/cdgrs.v1.RatingService/PutRatings"),
        )
        groups.introduce(ask)
        idle = load.seen_profile(ask, groups, options.seconds)
        yield "idle", idle
        half = idle["per_second"] / 2

        def under_load(writes: list[bytes], going: Callable[[], bool] = lambda: True) -> dict[str, float]:
            queries = groups.seen(int(half * seconds))
            writing = pool.submit(load.paced, put, writes, WRITES_PER_SECOND, going)
            began, taken = time.perf_counter(), load.paced(ask, queries, half, going)
            median, p99 = np.percentile(taken, [50, 99], method="higher").tolist()
            return {
                "median_ms": median,
                "p99_ms": p99,
                "p99_over_idle_median": p99 / idle["median_ms"],
                "failed": int(np.isinf(taken + writing.result()).sum()),
                "seconds": time.perf_counter() - began,
            }

        yield "half load", under_load([])
        yield "and writes", under_load(writes[::2])
        refresh = pool.submit(ours.client.refresh)
        yield "and a refresh", under_load(writes[1::2], lambda: not refresh.done())
        refresh.result()
