"""Faults under steady traffic. Each scenario returns its figures and the promises that were broken."""

import random
import signal
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import grpc

from benchmarks.faults.traffic import SOURCE, TARGET, Read, Record, steady_traffic
from cdgrs.client import Client
from cdgrs.names import AGGREGATOR, GATEWAY
from cdgrs.v1.domain_service_pb2 import DescribeDomainRequest
from cdgrs.v1.domain_service_pb2_grpc import DomainServiceStub
from cdgrs.v1.status_pb2 import DomainStatus
from cdgrs_cli.cluster import LocalCluster

DOMAINS = (TARGET, SOURCE)
_SETTLE_SECONDS = 1.0


@dataclass
class Outcome:
    figures: dict[str, float]
    broken: list[str]

    @classmethod
    def of(cls, figures: dict[str, float], promises: dict[str, bool]) -> "Outcome":
        return cls(figures, [promise for promise, held in promises.items() if not held])


def kills(cluster: LocalCluster, client: Client, users: Sequence[str], count: int) -> Outcome:
    """Kill every process in turn, Redis included, and let the launcher start it again.

    Each write is a new rating. One that is applied twice shows as a change too many in its domain's
    count, and as a replaced rating in its acknowledgement.
    """
    before = sum(replica_statuses(cluster, domain)[0].changes for domain in DOMAINS)
    children = [child for replicas in cluster.processes.values() for child in replicas]
    order = random.Random(0).sample(children, len(children))
    with steady_traffic(client, users, DOMAINS) as record:
        for turn in range(count):
            time.sleep(random.uniform(0.3, 0.7))
            victim = order[turn % len(order)]
            pid = victim.pid
            victim.send(signal.SIGKILL)
            while victim.pid == pid or not victim.is_ready():
                time.sleep(0.05)
        time.sleep(_SETTLE_SECONDS)
    statuses = [replica_statuses(cluster, domain) for domain in DOMAINS]
    lost = count_lost(client, record)
    extra = sum(replicas[0].changes for replicas in statuses) - before - len(record.acknowledged)
    differing = sum(len({status.digest for status in replicas}) > 1 for replicas in statuses)
    figures = {
        "kills": count,
        "acknowledged writes": len(record.acknowledged),
        "writes sent again": record.retries,
        "lost": lost,
        "applied twice": max(extra, record.not_new),
        "domains whose replicas differ": differing,
        **read_figures(record.reads),
    }
    return Outcome.of(
        figures,
        {
            "writes go on": len(record.acknowledged) > count,
            "no write is lost": not lost,
            "no write is applied twice": not extra and not record.not_new,
            "replicas are identical": not differing and all(s.digest for each in statuses for s in each),
        },
    )


def one_of_two(
    cluster: LocalCluster, client: Client, users: Sequence[str], services: Sequence[str]
) -> Outcome:
    """Kill, freeze and restart one of each service's two replicas."""
    with steady_traffic(client, users, DOMAINS) as record:
        for name in services:
            replica = cluster.processes[name][0]
            for how in (signal.SIGKILL, signal.SIGTERM):
                time.sleep(_SETTLE_SECONDS)
                replica.stop(how)
                replica.start()
            time.sleep(_SETTLE_SECONDS)
            replica.send(signal.SIGSTOP)
            time.sleep(4)
            replica.send(signal.SIGCONT)
        time.sleep(_SETTLE_SECONDS)
    problems = Counter(read.problem for read in record.reads if read.problem)
    return Outcome(
        {"faults": 3 * len(services), **read_figures(record.reads)},
        [f"{count} reads failed with {problem}" for problem, count in problems.items()],
    )


def outage(cluster: LocalCluster, client: Client, users: Sequence[str], name: str) -> Outcome:
    """Take every replica of a source domain or the aggregator away, then bring them back."""
    assert name not in (TARGET, GATEWAY)
    with steady_traffic(client, users, [TARGET]) as record:
        time.sleep(_SETTLE_SECONDS)
        for replica in cluster.processes[name]:
            replica.stop(signal.SIGKILL)
        down = time.monotonic()
        time.sleep(3)
        up = time.monotonic()
        for replica in cluster.processes[name]:
            replica.start()
        back = time.monotonic()
        time.sleep(6)
    during = [read for read in record.reads if down < read.started < up]
    after = [read for read in record.reads if read.started > back]
    marked = sum(name in read.unreachable for read in during)
    recovery = max((read.started - back for read in after if read.unreachable), default=0)
    figures = {
        "answers during the outage": len(during),
        "of those marked": marked,
        "seconds to full answers": recovery,
        **read_figures(record.reads),
    }
    return Outcome.of(
        figures,
        {
            "every answer is valid": not any(read.problem for read in record.reads),
            "answers name what is missing": marked == len(during) > 0,
            "full answers return within 5 s": bool(after) and recovery < 5 and not after[-1].unreachable,
        },
    )


REPLICATED = (TARGET, SOURCE, AGGREGATOR, GATEWAY)


def count_lost(client: Client, record: Record) -> int:
    """Count the acknowledged ratings that the cluster does not hold."""
    stored = {
        (domain, user, item): rating
        for domain in DOMAINS
        for part in client.export_ratings(domain)
        for user, item, rating in zip(
            part.columns.user_ids, part.columns.item_ids, part.columns.ratings, strict=True
        )
    }
    return sum(stored.get(key) != rating for key, rating in record.acknowledged.items())


def read_figures(reads: Sequence[Read]) -> dict[str, float]:
    return {
        "reads": len(reads),
        "failed reads": sum(bool(read.problem) for read in reads),
        "slowest read, s": max(read.seconds for read in reads),
    }


def replica_statuses(cluster: LocalCluster, domain: str) -> list[DomainStatus]:
    """Ask each replica itself."""
    statuses = []
    for replica in cluster.processes[domain]:
        with grpc.insecure_channel(replica.address, [("grpc.enable_http_proxy", 0)]) as channel:
            key = [("authorization", f"Bearer {cluster.internal_key}")]
            reply = DomainServiceStub(channel).DescribeDomain(DescribeDomainRequest(), 30, key)
            statuses.append(reply.status)
    return statuses
