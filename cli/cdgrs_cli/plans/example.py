"""The demo's day out."""

import shlex
from collections.abc import Collection, Sequence
from datetime import UTC, datetime

from cdgrs.client import Client
from cdgrs_cli.plans.clock import likely_zone, read_time
from cdgrs_cli.plans.printing import print_plans
from cdgrs_cli.plans.stops import read_stop

_START = "Saturday 10:30"
_DAY = ("attractions:90", "restaurants:60,after=12:00", "shopping:45")
# A map's kinds of place, so that lunch is not at a bar and the shop is no kiosk.
_MAP_KINDS = (",tag=museum", ",tag=restaurant", ",any-tag=books,any-tag=gifts,any-tag=clothes")


def print_example_day(
    client: Client, members: Sequence[str], domains: Collection[str], near: tuple[float, float]
) -> None:
    """Print the strictest version of the day that has a plan, and the command that asks for it."""
    day = [(stop, kind) for stop, kind in zip(_DAY, _MAP_KINDS, strict=True) if stop.split(":")[0] in domains]
    if not day:
        return
    zone = likely_zone(client, day[0][0].split(":")[0], [near])
    start = read_time("--start", _START, zone, datetime.now(UTC))
    for by_kind, keep_unknown in ((True, False), (False, False), (False, True)):
        typed = [stop + kind * by_kind for stop, kind in day]
        stops = [read_stop(text, zone, start) for text in typed]
        answer = client.plan(
            members,
            start_time=start,
            stops=stops,
            start_points=[near],
            keep_unknown=keep_unknown,
            max_plans=1,
        )
        if answer.plans:
            break
    command = ["cdgrs", "plan", *members, "--start", _START, "--from={:.4f},{:.4f}".format(*near), "-n", "1"]
    command += ["--keep-unknown"] * keep_unknown
    print(f"\nA day on foot for them:\n  {shlex.join(command)} \\\n    --stop {' --stop '.join(typed)}\n")
    print_plans(answer)
    if not answer.plans:
        print(f"There is no plan. {answer.obstacle.text}")
