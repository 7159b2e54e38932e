"""Plans in the generated city: their time beside a Recommend's, and their worth beside a greedy day's."""

import math
import random
import time
from argparse import Namespace
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from statistics import mean, median
from typing import Any
from zoneinfo import ZoneInfo

from benchmarks.sections import Rows
from benchmarks.speed.loaded import with_city
from cdgrs import limits
from cdgrs.client import Client, stop
from cdgrs.v1.plan_service_pb2 import PlannedStop
from cdgrs_cli.city import CENTRE, DOMAINS, City, generate_city
from cdgrs_cli.city.plan import TIME_ZONE

STOPS = [("attractions", 90), ("restaurants", 60), ("shopping", 45), ("restaurants", 90)]
MORNING = datetime(2027, 1, 9, 9, tzinfo=ZoneInfo(TIME_ZONE))

_GROUPS, _MEMBERS = 100, 5
_DAY = timedelta(hours=12)
_TRIED, _PATIENCE_MINUTES = 30, 30


@dataclass(frozen=True)
class Outing:
    members: list[str]
    start: datetime
    origins: list[tuple[float, float]]
    max_leg_km: float
    budget: float | None

    def ask(self, client: Client, **changes: Any) -> list[PlannedStop]:
        """Return the best plan's stops, if there is one."""
        asked = {"start_time": self.start, "end_time": self.start + _DAY, "start_points": self.origins}
        asked |= {"stops": STOPS, "max_leg_km": self.max_leg_km, "budget": self.budget}
        plans = client.plan(self.members, **(asked | changes)).plans
        return list(plans[0].stops) if plans else []


def measure(options: Namespace) -> Rows:
    city, rng = generate_city(), random.Random(0)
    groups = [rng.sample(sorted(city.people.ids), _MEMBERS) for _ in range(_GROUPS)]
    doors = [item.position for item in city.places["hotels"].items]
    typical_cost = sum(median(item.price for item in city.places[name].items) for name, _ in STOPS)

    def outings(from_hotel: bool, km: float, budget: float | None) -> list[Outing]:
        starts = (MORNING + timedelta(hours=rng.randrange(6)) for _ in groups)
        origins = ([(at.latitude, at.longitude)] * from_hotel for at in rng.choices(doors, k=_GROUPS))
        return [Outing(*each, km, budget) for each in zip(groups, starts, origins, strict=True)]

    settings = {
        "anywhere, legs of 3 km": outings(False, 3, None),
        "from a hotel, legs of 1 km": outings(True, 1, None),
        "from a hotel, 2 km, usual prices": outings(True, 2, typical_cost),
    }
    with with_city(city) as ours:
        for name, asked in settings.items():
            yield f"time: {name}", _times(ours.client, asked)
        yield "time: the heaviest request", {"plan ms": _heaviest(ours.client, city)}
        share = _shares(ours.client, city)
        for name, asked in settings.items():
            planned = [outing.ask(ours.client) for outing in asked]
            greedy = [_greedy(ours.client, outing) for outing in asked]
            both = [n for n in range(_GROUPS) if planned[n] and greedy[n]]
            for label, days in (("Plan", planned), ("greedy", greedy)):
                by_member = [[mean(share(m, each) for each in days[n]) for m in groups[n]] for n in both]
                figures = {
                    "found": mean(map(bool, days)),
                    "worst-off": mean(map(min, by_member)),
                    "mean share": mean(map(mean, by_member)),
                    "km": mean(sum(each.distance_km for each in days[n]) for n in both),
                    "wait min": mean(sum(each.wait_minutes for each in days[n]) for n in both),
                }
                yield f"{label}: {name}", figures


def _milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - started)


def _times(client: Client, outings: list[Outing]) -> dict[str, float]:
    """Both are timed in turn, for members whom the cluster has been asked about."""
    plans, lists = [], []
    for outing in outings:
        outing.ask(client)
        lists.append(_milliseconds(partial(client.recommend, "restaurants", outing.members)))
        plans.append(_milliseconds(partial(outing.ask, client)))
    return {"plan ms": median(plans), "list ms": median(lists), "ratio": median(plans) / median(lists)}


def _heaviest(client: Client, city: City) -> float:
    members = sorted(city.people.ids)[: limits.GROUP_MEMBERS]
    asked = {"stops": [("restaurants", 45)] * limits.STOPS, "start_points": [CENTRE] * limits.GROUP_MEMBERS}
    call = partial(client.plan, members, start_time=MORNING, max_leg_km=20, ignore_needs=True, **asked)
    return median(_milliseconds(call) for _ in range(5))


def _shares(client: Client, city: City) -> Callable[[str, PlannedStop], float]:
    """One yardstick for both: a place's rank in the member's own list of the whole domain."""
    sizes = {domain: len(city.places[domain].items) for domain in DOMAINS}

    @cache
    def ranks(member: str, domain: str) -> dict[str, int]:
        options: Any = {
            "page_size": limits.PAGE_SIZE,
            "brief": True,
            "ignore_needs": True,
            "all_branches": True,
        }
        listed = client.recommend(domain, member, **options).recommendations
        return {each.item_id: rank for rank, each in enumerate(listed, 1)}

    def share(member: str, place: PlannedStop) -> float:
        size = sizes[place.domain]
        rank = ranks(member, place.domain).get(place.item_id, (limits.PAGE_SIZE + size) / 2)
        return 1 - math.log(rank) / math.log(size)

    return share


def _greedy(client: Client, outing: Outing) -> list[PlannedStop]:
    """At each stop in turn, take Recommend's first place that is in reach, in budget and soon open.

    If none of the first 30 is, take any that can be reached, so that it fails only where it is truly stuck.
    """
    day: list[PlannedStop] = []
    now, origins, left = outing.start, outing.origins, outing.budget
    for number, (domain, minutes) in enumerate(STOPS):
        taken = [each.item_id for each in day if each.domain == domain]
        reach: Any = {"near": origins[0], "within_km": outing.max_leg_km} if origins else {}
        best = client.recommend(
            domain,
            outing.members,
            page_size=_TRIED,
            max_price=left,
            excluded_item_ids=taken,
            brief=True,
            **reach,
        )
        end = outing.start + _DAY - timedelta(minutes=sum(later for _, later in STOPS[number + 1 :]))
        visit = partial(
            outing.ask, client, start_time=now, end_time=end, start_points=origins, budget=left, max_plans=1
        )
        tries = (
            visit(stops=[stop(domain, minutes, shortlist_item_ids=e.item_id)]) for e in best.recommendations
        )
        found = next((one for one in tries if one and one[0].wait_minutes <= _PATIENCE_MINUTES), None)
        if not (found := found or visit(stops=[stop(domain, minutes, excluded_item_ids=taken)])):
            return []
        day.append(place := found[0])
        now, origins = (
            place.leave_time.ToDatetime(UTC),
            [(place.item.position.latitude, place.item.position.longitude)],
        )
        left = None if left is None else max(left - place.item.price, 0)
    return day
