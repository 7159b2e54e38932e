"""Replicas of a large domain that fall behind while writes go on."""

import signal
import statistics
import time
from collections.abc import Sequence

import numpy as np
import redis

from benchmarks.faults.scenarios import Outcome, read_figures, replica_statuses
from benchmarks.faults.traffic import TARGET, Read, steady_traffic
from cdgrs.client import Client
from cdgrs.v1.rating_service_pb2 import RatingColumns
from cdgrs_cli.cluster import LocalCluster

_WRITERS = [TARGET] * 8
_RATINGS_A_USER, _USERS_A_BATCH, _CROWD_ITEMS = 2, 2_500, 1_000
_CALM_SECONDS = 2


def lagging_replica(
    cluster: LocalCluster, client: Client, users: Sequence[str], crowd: int, seconds: float, lose_log: bool
) -> Outcome:
    """Freeze one of two replicas. With `lose_log` it wakes to a gap, and has to load everything again."""
    if replica_statuses(cluster, TARGET)[0].users < crowd:
        _import_crowd(client, crowd)
    replica_statuses(cluster, TARGET)
    replica = cluster.processes[TARGET][0]
    with steady_traffic(client, users, _WRITERS) as record:
        started = time.monotonic()
        time.sleep(_CALM_SECONDS)
        frozen = time.monotonic()
        replica.send(signal.SIGSTOP)
        time.sleep(seconds)
        if lose_log:
            with redis.from_url(cluster.redis_url) as server:
                # The twin, which is in step, needs the last entries.
                server.xtrim(f"cdgrs:domain:{TARGET}:log", len(record.acknowledged) // 4, approximate=False)
        woken = time.monotonic()
        replica.send(signal.SIGCONT)
        replica_statuses(cluster, TARGET)
        caught_up = time.monotonic()
        time.sleep(_CALM_SECONDS)
        rate = len(record.acknowledged) / (time.monotonic() - started)
    figures = {
        "writes a second": rate,
        "seconds to catch up": caught_up - woken,
        "median read before, s": _median(record.reads, started, frozen),
        "slowest read once awake, s": max(read.seconds for read in record.reads if read.started > woken),
        "median read after, s": _median(record.reads, caught_up, np.inf),
        **read_figures(record.reads),
    }
    return Outcome.of(
        figures,
        {
            "every answer is valid": not any(read.problem for read in record.reads),
            "replicas are identical": len({each.digest for each in replica_statuses(cluster, TARGET)}) == 1,
        },
    )


def bulk_import(cluster: LocalCluster, client: Client, users: Sequence[str], crowd: int) -> Outcome:
    """Import a crowd into a domain with one replica, beside other writes."""
    twin = cluster.processes[TARGET][1]
    twin.stop()
    with steady_traffic(client, users, _WRITERS) as record:
        started = time.monotonic()
        _import_crowd(client, crowd)
        ended = time.monotonic()
        time.sleep(_CALM_SECONDS)
    twin.start()
    statuses = replica_statuses(cluster, TARGET)
    figures = {
        "seconds to import": ended - started,
        "median read meanwhile, s": _median(record.reads, 0, ended),
        **read_figures(record.reads),
    }
    return Outcome.of(
        figures,
        {
            "every answer is valid": not any(read.problem for read in record.reads),
            "the replica has the crowd": statuses[0].users > crowd,
            "it equals one that loads afresh": statuses[0].digest == statuses[1].digest,
        },
    )


def _import_crowd(client: Client, size: int) -> None:
    rng = np.random.default_rng(0)

    def batch(numbers: Sequence[int]) -> RatingColumns:
        rows = len(numbers) * _RATINGS_A_USER
        return RatingColumns(
            user_ids=[f"crowd-{number}" for number in numbers for _ in range(_RATINGS_A_USER)],
            item_ids=[f"crowded-{item}" for item in rng.integers(_CROWD_ITEMS, size=rows)],
            ratings=rng.integers(1, 6, rows).tolist(),
        )

    batches = (batch(range(size)[start:][:_USERS_A_BATCH]) for start in range(0, size, _USERS_A_BATCH))
    list(client.import_ratings(TARGET, batches))


def _median(reads: Sequence[Read], start: float, end: float) -> float:
    return statistics.median([read.seconds for read in reads if start < read.started < end] or [np.nan])
