"""Small made-up towns in one cluster. Each has a tag of its own, which its stops ask for."""

import math
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from cdgrs.client import Client, Item, Position, stop

DOMAINS = ("attractions", "restaurants", "hotels")
HELSINKI = ZoneInfo("Europe/Helsinki")
SATURDAY = datetime(2027, 6, 12, 10, tzinfo=HELSINKI)
KM_PER_DEGREE = 111.19508


def at(east_km, north_km=0):
    return 60.17 + north_km / KM_PER_DEGREE, 24.94 + east_km / KM_PER_DEGREE / math.cos(math.radians(60.17))


@dataclass
class Town:
    client: Client
    tag: str

    def id(self, name):
        return f"{self.tag}-{name}"

    def place(self, name, east_km=0, north_km=0, *, hours="24/7", tags=(), **details):
        north, east = at(east_km, north_km)
        details = {"position": Position(latitude=north, longitude=east), "name": name} | details
        return Item(item_id=self.id(name), hours=hours, tags=[self.tag, *tags], **details)

    def add(self, domain, *arguments, **details):
        self.client.put_items(domain, [self.place(*arguments, **details)])

    def stop(self, domain, minutes=60, *, all_tags=(), **options):
        return stop(domain, minutes, all_tags=[self.tag, *all_tags], **options)

    def plan(self, *stops, members=("ann", "bob"), start_time=SATURDAY, **options):
        stops = [self.stop(each) if isinstance(each, str) else each for each in stops]
        return self.client.plan(map(self.id, members), start_time=start_time, stops=stops, **options)


def names(answer):
    """Return the best plan's places."""
    assert answer.plans, answer.obstacle.text
    return [each.item.name for each in answer.plans[0].stops]


def times(answer):
    return [f"{each.arrive_time.ToDatetime(HELSINKI):%H:%M}" for each in answer.plans[0].stops]


def obstacle(answer):
    assert not answer.plans
    return answer.obstacle.stop, answer.obstacle.condition
