"""Sends each heavy request beside another caller. Exits with 1 if one does more harm than the docs allow."""

import argparse
import sys
import time
from collections.abc import Iterator

from benchmarks import bench
from benchmarks.heavy import stage
from benchmarks.heavy.bystander import bystander
from benchmarks.heavy.requests import Case, cases
from cdgrs import limits
from cdgrs.errors import CdgrsError

_MOST_STALL_MS, _MOST_ADDED_MB = 250, 200
_AFTERMATH_SECONDS = 0.4  # Replicas follow, and answers are saved, after the reply.


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.heavy", description=__doc__)
    parser.add_argument("--items", type=int, default=20_000, help="the size of the ordinary catalogue")
    parser.add_argument("--only", nargs="+", default=[""], help="run the requests whose names start so")
    options = parser.parse_args()
    harmful = False
    with bench.start(stage.DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"}) as running:
        stage.load(running.client, options.items)
        pids = {name: replicas[0].pid for name, replicas in running.cluster.processes.items()}
        print(f"{'request':<32}{'took ms':>8}{'stall ms':>9}{'added MB':>9} {'to':<11}{'reply MiB':>9}")
        with bystander(running.cluster.address, pids) as other:
            for case in cases(running.client, running.cluster.http_address):
                if not case.name.startswith(tuple(options.only)):
                    continue
                other.begin()
                began = time.perf_counter()
                size, remark = _largest_reply(case)
                took_ms = 1000 * (time.perf_counter() - began)
                time.sleep(_AFTERMATH_SECONDS)
                harm = other.end()
                if (
                    harm.stall_ms > _MOST_STALL_MS
                    or harm.added_mb > _MOST_ADDED_MB
                    or size > limits.MESSAGE_BYTES
                ):
                    harmful, remark = True, f"TOO MUCH {remark}"
                figures = f"{took_ms:>8.0f}{harm.stall_ms:>9.0f}{harm.added_mb:>9.0f} {harm.process:<11}"
                print(f"{case.name:<32}{figures}{size / 2**20:>9.2f}  {remark}", flush=True)
    return harmful


def _largest_reply(case: Case) -> tuple[int, str]:
    """Send a request. Return the bytes of its largest message, and its refusal if there is one."""
    try:
        reply = case.send()
        if reply is None:  # JSON, which has no limit
            return 0, ""
        return max(part.ByteSize() for part in (reply if isinstance(reply, Iterator) else [reply])), ""
    except CdgrsError as error:
        return 0, f"refused: {error}"


if __name__ == "__main__":
    sys.exit(main())
