"""Several times the load that a cluster can sustain, through one gateway."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Sequence

import numpy as np
import psutil
import uvloop
from grpc import StatusCode

from benchmarks.faults.scenarios import Outcome
from benchmarks.faults.traffic import TARGET
from cdgrs.client import AsyncClient
from cdgrs.errors import CdgrsError
from cdgrs.names import GATEWAY
from cdgrs_cli.cluster import LocalCluster

_CALLERS = 32
_MOST_CALLS = 200_000


def overload(cluster: LocalCluster, users: Sequence[str], seconds: float, factor: int) -> Outcome:
    """The sustainable rate is what 32 callers reach who each wait for their answer.

    The overload does not wait: calls leave on schedule. Memory is that of the services, compared
    between the middle and the end of the overload.
    """
    return uvloop.run(_overload(cluster, users, seconds, factor))


async def _overload(cluster: LocalCluster, users: Sequence[str], seconds: float, factor: int) -> Outcome:
    async with AsyncClient(cluster.processes[GATEWAY][0].address, timeout=30) as client:

        async def ask() -> tuple[StatusCode, float]:
            started, code = time.monotonic(), StatusCode.OK
            try:
                await client.recommend(TARGET, random.sample(users, 5))
            except CdgrsError as error:
                code = error.code
            return code, time.monotonic() - started

        async def sustained() -> tuple[float, bool]:
            started, codes = time.monotonic(), Counter[StatusCode]()

            async def caller() -> None:
                while time.monotonic() < started + seconds / 4:
                    code, _ = await ask()
                    codes[code] += 1

            await asyncio.gather(*(caller() for _ in range(_CALLERS)))
            return codes[StatusCode.OK] / (time.monotonic() - started), set(codes) == {StatusCode.OK}

        await sustained()  # Fills the caches.
        rate, all_served = await sustained()
        total = min(int(factor * rate * seconds), _MOST_CALLS)
        calls, started, midway = [], time.monotonic(), 0.0
        for sent in range(total):
            if (early := started + sent / (factor * rate) - time.monotonic()) > 0 or sent % 64 == 0:
                await asyncio.sleep(max(early, 0))
            calls.append(asyncio.create_task(ask()))
            if sent == total // 2:
                midway = _megabytes(cluster)
        elapsed, at_end = time.monotonic() - started, _megabytes(cluster)
        results = await asyncio.gather(*calls)
        drained = time.monotonic() - started - elapsed
        rate_after, all_served_after = await sustained()

    served = [took for code, took in results if code == StatusCode.OK]
    refused = [took for code, took in results if code == StatusCode.RESOURCE_EXHAUSTED]
    failed = Counter(c.name for c, _ in results if c not in (StatusCode.OK, StatusCode.RESOURCE_EXHAUSTED))
    figures = {
        "sustainable, calls/s": rate,
        "offered, calls/s": total / elapsed,
        "served, calls/s": len(served) / (elapsed + drained),
        "refused": len(refused),
        "failed otherwise": failed.total(),
        "refusal, median s": _quantile(refused, 0.5),
        "refusal, 99th percentile s": _quantile(refused, 0.99),
        "answer, 99th percentile s": _quantile(served, 0.99),
        "memory midway, MB": midway,
        "memory at the end, MB": at_end,
        "seconds to drain": drained,
        "afterwards, calls/s": rate_after,
    }
    return Outcome.of(
        figures,
        {
            "the sustainable load is served": all_served,
            "some calls are served and the rest refused": bool(served and refused),
            f"no call fails otherwise: {dict(failed)}": not failed,
            "memory is flat": at_end < 1.1 * midway,
            "afterwards every call is served": all_served_after,
        },
    )


def _quantile(seconds: Sequence[float], share: float) -> float:
    return float(np.quantile(seconds, share)) if seconds else float("nan")


def _megabytes(cluster: LocalCluster) -> float:
    children = [child for replicas in cluster.processes.values() for child in replicas]
    return sum(psutil.Process(child.pid).memory_info().rss for child in children) / 1e6
