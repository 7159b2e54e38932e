"""Runs the scenarios, prints their figures, and exits with 1 if a promise was broken."""

import argparse
import sys

from benchmarks.faults.lag import bulk_import, lagging_replica
from benchmarks.faults.overload import overload
from benchmarks.faults.redis_trouble import full_redis, planned_failover
from benchmarks.faults.restore import interrupted_restore
from benchmarks.faults.scenarios import REPLICATED, kills, one_of_two, outage
from benchmarks.faults.stage import loaded_cluster
from benchmarks.faults.traffic import SOURCE
from cdgrs.names import AGGREGATOR

SCENARIOS = {
    "kills": lambda cluster, client, users: kills(cluster, client, users, 50),
    "one-of-two": lambda cluster, client, users: one_of_two(cluster, client, users, REPLICATED),
    "source-down": lambda cluster, client, users: outage(cluster, client, users, SOURCE),
    "aggregator-down": lambda cluster, client, users: outage(cluster, client, users, AGGREGATOR),
    "overload-3x": lambda cluster, _, users: overload(cluster, users, 20, 3),
    "overload-5x": lambda cluster, _, users: overload(cluster, users, 20, 5),
    "failover-1-replica": lambda *_: planned_failover(replicas=1, seconds=20),
    "failover-2-replicas": lambda *_: planned_failover(replicas=2, seconds=20),
    "interrupted-restore": lambda _, client, users: interrupted_restore(client, users[0]),
    "full-redis": full_redis,
    # These leave a crowd in the target domain, so they come last.
    "bulk-import": lambda *stage: bulk_import(*stage, crowd=400_000),
    "lagging-replica": lambda *stage: lagging_replica(*stage, crowd=400_000, seconds=5, lose_log=False),
    "reloading-replica": lambda *stage: lagging_replica(*stage, crowd=400_000, seconds=5, lose_log=True),
}


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SCENARIOS, default=list(SCENARIOS))
    parser.add_argument("--ratings", type=int, default=100_000, help="the size of the generated city")
    options = parser.parse_args()
    broken = False
    with loaded_cluster(options.ratings) as stage:
        for name in options.only:
            outcome = SCENARIOS[name](*stage)
            print(name)
            for figure, value in outcome.figures.items():
                print(f"  {figure:<32}{round(value, 3):>12,}")
            for promise in outcome.broken:
                print(f"  BROKEN: {promise}")
            sys.stdout.flush()
            broken |= bool(outcome.broken)
    return broken


if __name__ == "__main__":
    sys.exit(main())
