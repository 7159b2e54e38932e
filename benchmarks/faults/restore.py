"""A restore that is interrupted again and again, and then run to its end."""

import signal
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import redis

from benchmarks.faults.scenarios import DOMAINS, Outcome
from benchmarks.faults.traffic import SOURCE, TARGET
from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs.names import GATEWAY, REDIS
from cdgrs.storage.journal import slot_of
from cdgrs.v1.admin_service_pb2 import BackupPart, GetStatusResponse
from cdgrs_cli.cluster import LocalCluster

VICTIMS = (GATEWAY, SOURCE, REDIS)
# Each changes when a restore comes to that point: it is recorded, or begins to fill the first domain.
_MOMENTS: dict[str, Callable[[redis.Redis], object]] = {
    "upload": lambda server: server.hlen(f"cdgrs:gateway:{slot_of('restore', 'restore')}"),
    "filling": lambda server: server.get(f"cdgrs:domain:{TARGET}:local:loaded-by"),
}
_RECOVERY_SECONDS = 60


def interrupted_restore(client: Client, user: str, victims: Sequence[str] = VICTIMS) -> Outcome:
    """Restore the stage's backup into a new cluster, and kill each victim at each moment of it."""
    parts, source = [reply.part for reply in client.backup()], client.get_status()
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(folder, DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"}) as cluster,
        Client(cluster.address, key="") as target,
    ):
        failed = admitted = partial = 0
        turns = list(product(_MOMENTS, victims))
        for moment, victim in turns:
            failed += _restore_until_killed(cluster, target, parts, moment, victim)
            status = _when_all_answer(target)
            partial += any(domain.ratings for domain in status.domains)
            admitted += status.unfinished_restore and _is_closed(target, user)
        started = time.monotonic()
        target.restore(parts)
        seconds, restored = time.monotonic() - started, target.get_status()
        answers = bool(target.recommend(TARGET, user).recommendations)
    figures = {
        "interruptions": failed,
        "of those with a domain filled": partial,
        "of those marked unfinished": admitted,
        "seconds for the last restore": seconds,
    }
    promises = {
        "each kill interrupts the restore": failed == len(turns),
        "an unfinished restore is told, and takes no calls": admitted == len(turns),
        "running it again gives the backup's data": _contents(restored) == _contents(source),
        "the cluster then answers": answers and not restored.unfinished_restore,
    }
    return Outcome.of(figures, promises)


def _restore_until_killed(
    cluster: LocalCluster, target: Client, parts: list[BackupPart], moment: str, victim: str
) -> bool:
    """Return whether the restore failed."""
    process, look = cluster.processes[victim][0], _MOMENTS[moment]
    with redis.from_url(cluster.redis_url) as server, ThreadPoolExecutor() as pool:
        before = look(server)
        outcome = pool.submit(target.restore, parts)
        while look(server) == before and not outcome.done():
            time.sleep(0.001)
        process.stop(signal.SIGKILL)
        failure = outcome.exception()
    process.start()
    return isinstance(failure, CdgrsError)


def _when_all_answer(target: Client) -> GetStatusResponse:
    deadline = time.monotonic() + _RECOVERY_SECONDS
    while time.monotonic() < deadline:
        with suppress(CdgrsError):
            if not (status := target.get_status()).unreachable:
                return status
        time.sleep(0.1)
    raise TimeoutError("the cluster did not come back")


def _is_closed(target: Client, user: str) -> bool:
    try:
        target.recommend(TARGET, user)
    except CdgrsError as error:
        return "restore" in error.message
    return False


def _contents(status: GetStatusResponse) -> list[object]:
    return [status.profiles, status.groups, *((each.digest, each.items) for each in status.domains)]
