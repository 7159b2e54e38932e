"""A small generated town, and the ways in which the gateway's tests reach a cluster."""

import http.client
import json
import random
from contextlib import closing, contextmanager

import pytest
from google.protobuf import descriptor_pool

from cdgrs.client import CdgrsError, Item, Position

SERVICES = [
    "Recommendation",
    "Plan",
    "Choice",
    "Outcome",
    "Rating",
    "Item",
    "Topic",
    "Influence",
    "Profile",
    "Group",
    "Trust",
    "User",
    "Admin",
]
METHODS = [
    method
    for name in SERVICES
    for method in descriptor_pool.Default().FindServiceByName(f"cdgrs.v1.{name}Service").methods
]
HANG_SECONDS = 180  # A refresh on a loaded machine takes most of a minute.
PEOPLE = [f"person-{n}" for n in range(60)]
TAGS = ["vegan", "family", "bar", "garden"]
HOURS = ["09:00-17:00", "Fr 18:00-02:00; Sa 12:00-23:00", "24/7", ""]


def places():
    """Return 60 places, some without a position, a price or hours. They lie across longitude 180."""
    rng = random.Random(1)
    return [
        Item(
            item_id=f"place-{n}",
            name=f"Place {n}",
            description=["spicy curry noodles", "quiet wine terrace"][n % 2],
            tags=rng.sample(TAGS, rng.randint(0, 3)),
            position=Position(
                latitude=rng.uniform(-17.1, -16.9), longitude=rng.choice([-1, 1]) * rng.uniform(179.9, 180)
            )
            if n % 7
            else None,
            price=rng.randint(1, 50) if n % 5 else None,
            hours=rng.choice(HOURS),
            time_zone="Pacific/Fiji",
            hidden=n == 59,
        )
        for n in range(60)
    ]


def ratings(domain):
    """Even people like even places and odd people odd ones, in every domain."""
    rng = random.Random(domain)
    return [
        (person, f"place-{n}", rng.choice([4, 5, 5] if n % 2 == p % 2 else [1, 2]))
        for p, person in enumerate(PEOPLE)
        for n in rng.sample(range(60), 15)
    ]


def populate(client):
    for domain in ("restaurants", "hotels"):
        client.put_items(domain, places())
        client.put_ratings(domain, ratings(domain))
    client.refresh()


def ids(answer):
    return [each.item_id for each in answer.recommendations]


def path_of(method):
    return f"/{method.containing_service.full_name}/{method.name}"


@contextmanager
def refused(code, match):
    with pytest.raises(CdgrsError, match=match) as caught:
        yield
    assert caught.value.code.name == code


def fetch(address, path, body=None, headers=None):
    """POST a body, as JSON unless it is bytes, or GET without one. Return the response with its `data`."""
    with closing(http.client.HTTPConnection(address, timeout=HANG_SECONDS)) as connection:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Content-Type": "application/json", **(headers or {})}
        connection.request("GET" if body is None else "POST", path, data, headers)
        response = connection.getresponse()
        response.data = response.read()
        return response


def metric(child, name):
    lines = fetch(child.metrics_address, "/metrics").data.decode().splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith(name))
