"""A Redis that changes its master, and one that is full."""

import signal
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from uuid import uuid4

import redis
from grpc import StatusCode

from benchmarks.faults.scenarios import DOMAINS, Outcome, count_lost, read_figures, replica_statuses
from benchmarks.faults.sentinel import sentinel_group
from benchmarks.faults.stage import loaded_cluster
from benchmarks.faults.traffic import SOURCE, TARGET, read, steady_traffic, wait_for
from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs.names import AGGREGATOR, GATEWAY
from cdgrs_cli.cluster import LocalCluster

_SMALL_CITY = 5_000
_WRITES_TO_WAIT_FOR = 20
_READS = 20


def planned_failover(replicas: int, seconds: float) -> Outcome:
    """Have Sentinel replace a healthy master. Traffic lasts `seconds` longer, and until writes are back."""
    with (
        tempfile.TemporaryDirectory() as folder,
        sentinel_group(Path(folder), replicas) as group,
        loaded_cluster(_SMALL_CITY, [TARGET], **group.env) as (cluster, client, users),
    ):
        with steady_traffic(client, users, DOMAINS) as record:
            wait_for(lambda: len(record.acknowledged) > _WRITES_TO_WAIT_FOR)
            group.fail_over()
            time.sleep(seconds)
            wait_for(lambda: group.master is not group.servers[0])
            so_far = len(record.acknowledged)
            wait_for(lambda: len(record.acknowledged) > so_far + _WRITES_TO_WAIT_FOR)
        group.servers[0].stop(signal.SIGKILL)  # What only the old master has must not count.
        lost = count_lost(client, record)
        digests = {status.digest for status in replica_statuses(cluster, TARGET)}
    figures = {
        "acknowledged writes": len(record.acknowledged),
        "lost": lost,
        "slowest write, s": record.slowest_write,
        **read_figures(record.reads),
    }
    return Outcome.of(
        figures,
        {
            "no write is lost": not lost,
            "no write is applied twice": not record.not_new,
            "replicas are identical": len(digests) == 1,
            "every answer is valid": not any(each.problem for each in record.reads),
        },
    )


def full_redis(cluster: LocalCluster, client: Client, users: Sequence[str]) -> Outcome:
    """Set `maxmemory` to half of what Redis holds, restart a replica of each service, and use them."""
    leaver = uuid4().hex
    client.rate(TARGET, leaver, "any", 3)
    client.recommend(TARGET, [leaver, users[0]])
    with redis.from_url(cluster.redis_url) as server:
        server.config_set("maxmemory", server.info("memory")["used_memory"] // 2)
        try:
            for name in (TARGET, AGGREGATOR, GATEWAY):
                cluster.processes[name][0].stop(signal.SIGKILL)
                cluster.processes[name][0].start()
            wait_for(lambda: not client.get_status().unreachable)
            reads = [read(client, users) for _ in range(_READS)]
            promises = {
                "every answer is valid": not any(each.problem for each in reads),
                "a writer hears that Redis is full": _is_told_full(client),
                "status says that Redis is full": TARGET in client.get_status().redis_full,
                "a user can be exported": any(each.ratings for each in client.export_user(leaver).domains),
                "a backup can be made": TARGET in {each.part.service for each in client.backup()},
                "a user can be erased": not client.erase_user(leaver).pending
                and not client.list_ratings(TARGET, leaver).ratings,
            }
        finally:
            server.config_set("maxmemory", 0)
    promises["writes go on once there is room"] = not _is_told_full(client)
    promises["status says so too"] = not client.get_status().redis_full
    return Outcome.of(read_figures(reads), promises)


def _is_told_full(client: Client) -> bool:
    try:
        client.rate(SOURCE, "latecomer", "any", 3)
    except CdgrsError as error:
        if error.code == StatusCode.RESOURCE_EXHAUSTED and "Redis is full" in error.message:
            return True
        raise
    return False
