"""Runs the scenarios, prints their figures, and exits with 1 if a promise was broken."""

import argparse
import sys

from benchmarks.faults.overload import overload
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
