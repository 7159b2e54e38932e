"""No constraint is ever broken, for any model, strategy or page; and nothing that passes is left out."""

import math
import random

import pytest

from cdgrs.client import DomainPreferences, Profile
from cdgrs.client.arguments import enum_names
from cdgrs.v1.ranking_pb2 import Model, Strategy
from tests.gateway.town import HOURS, PEOPLE, TAGS, ids, places, ratings

PLACES = places()
RATED = {(user, item) for user, item, _ in ratings("restaurants")}
OPEN_AT = {  # The town's clocks are 12 hours ahead of UTC.
    "Saturday 01:00": {HOURS[1], HOURS[2]},
    "2027-01-08T10:00": {HOURS[0], HOURS[2]},
    "2027-01-09T01:00:00Z": set(HOURS[:3]),
    "Monday 20:00": {HOURS[2]},
}
NEEDS = {"thrifty": (20, []), "vegan": (45, ["vegan"])}


@pytest.fixture(scope="module", autouse=True)
def needs(api):
    api.put_profiles(
        Profile(user_id=user, required_tags=tags, domains={"restaurants": DomainPreferences(budget=budget)})
        for user, (budget, tags) in NEEDS.items()
    )


def random_options(rng):
    choices = {
        "within_km": rng.uniform(3, 20),
        "min_price": rng.randint(0, 20),
        "max_price": rng.randint(20, 50),
        "open_at": rng.choice(list(OPEN_AT)),
        "any_tags": rng.sample(TAGS, 2),
        "all_tags": rng.sample(TAGS, 1),
        "no_tags": rng.sample(TAGS, 1),
        "excluded_item_ids": [place.item_id for place in rng.sample(PLACES, 10)],
        "shortlist_item_ids": [place.item_id for place in rng.sample(PLACES, 40)],
        "visited": rng.choice(["drop_if_all", "keep"]),
        "keep_unknown": True,
        "ignore_needs": True,
        "target_domain_only": True,
    }
    return {"near": (-17, 180)} | {name: value for name, value in choices.items() if rng.random() < 0.3}


def kilometres(position, near):
    north, east, north2, east2 = map(math.radians, (position.latitude, position.longitude, *near))
    cosine = math.sin(north) * math.sin(north2) + math.cos(north) * math.cos(north2) * math.cos(east - east2)
    return 6371.0088 * math.acos(cosine)


def passes(place, members, options):
    get, tags = options.get, set(place.tags)
    needs = [] if get("ignore_needs") else [NEEDS[member] for member in members if member in NEEDS]
    budget = min([get("max_price", math.inf)] + [budget for budget, _ in needs])
    been = [(member, place.item_id) in RATED for member in members]
    measures = [  # Whether it is asked for, whether it is known, whether it holds.
        (
            budget < math.inf or "min_price" in options,
            place.HasField("price"),
            get("min_price", 0) <= place.price <= budget,
        ),
        (
            "within_km" in options,
            place.HasField("position"),
            kilometres(place.position, get("near")) <= get("within_km", 0),
        ),
        ("open_at" in options, place.hours, place.hours in OPEN_AT.get(get("open_at"), ())),
    ]
    return (
        not place.hidden
        and all(holds if known else get("keep_unknown") for asked, known, holds in measures if asked)
        and ("any_tags" not in options or tags & set(get("any_tags")))
        and tags >= {*get("all_tags", ()), *(tag for _, required in needs for tag in required)}
        and not tags & set(get("no_tags", ()))
        and place.item_id not in get("excluded_item_ids", ())
        and place.item_id in get("shortlist_item_ids", [place.item_id])
        and not {None: any(been), "drop_if_all": all(been), "keep": False}[get("visited")]
    )


@pytest.mark.parametrize("strategy", enum_names(Strategy))
@pytest.mark.parametrize("model", enum_names(Model))
def test_the_pages_hold_exactly_the_places_that_pass(api, model, strategy):
    rng, served = random.Random(model + strategy), 0
    for _ in range(10):
        members = rng.sample([*PEOPLE[:6], *NEEDS, "newcomer"], rng.randint(1, 4))
        options, found, token = random_options(rng), [], None
        while token != "":
            answer = api.recommend(
                "restaurants",
                members,
                model=model,
                strategy=strategy,
                page_size=rng.randint(3, 20),
                page_token=token,
                **options,
            )
            found, token = found + ids(answer), answer.next_page_token
        assert sorted(found) == sorted(p.item_id for p in PLACES if passes(p, members, options)), (
            members,
            options,
        )
        served += len(found)
    assert served
