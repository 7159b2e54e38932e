"""A generated country of restaurants, awkward in the ways that real extracts are. None of it is real.

Its cities lie in several time zones. Most opening hours are unlike any others, some name holidays or
seasons, a few chains have branches everywhere, and nobody has rated most places.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import numpy as np

from cdgrs.client import Item, QueryOptions, RatingColumns
from cdgrs_cli.city import CENTRE, plan
from cdgrs_cli.city.people import generate_people
from cdgrs_cli.city.places import generate_places
from cdgrs_cli.city.ratings import generate_ratings

DOMAIN = "restaurants"
CITY_PLACES, CITY_PEOPLE, CITY_RATINGS = 10_000, 1_000, 10_000

_FIRST_CENTRE, _DEGREES_APART, _CITIES_A_ROW = (33.0, -116.0), (1.3, 3.6), 10  # across the United States
_CHAINS, _IN_CHAINS = 200, 0.15
_UNRATED, _WITHOUT_HOURS, _WITHOUT_PRICE, _WITHOUT_DESCRIPTION = 0.8, 0.15, 0.2, 0.6
_DAY_SPLITS = (
    ("Mo-Su",),
    ("Mo-Fr", "Sa,Su"),
    ("Tu-Sa", "Su"),
    ("Mo-Fr", "Sa", "Su"),
    ("Mo-Th", "Fr,Sa", "Su"),
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# From about noon to late evening there, when most places are open, in four weeks with a holiday.
_FIRST_NOON, _DAYS, _MINUTES = datetime(2027, 1, 4, 19, tzinfo=UTC), 28, 8 * 60


@dataclass(frozen=True)
class Town:
    items: list[Item]
    ratings: RatingColumns


def generate_country(cities: int) -> Iterator[Town]:
    """Yield each city in turn. A larger country begins with the cities of a smaller one."""
    return map(_town, range(cities))


def outings(cities: int, seed: int = 0) -> Iterator[tuple[list[str], QueryOptions]]:
    """Yield groups of five, each with a point in its own city, a budget and a minute.

    Nobody comes twice until everyone has.
    """
    rng, draws = random.Random(seed), np.random.default_rng(seed)
    while True:
        groups = []
        for city in range(cities):
            people = rng.sample(range(CITY_PEOPLE), CITY_PEOPLE)
            groups += [(city, people[start : start + 5]) for start in range(0, CITY_PEOPLE, 5)]
        for city, people in rng.sample(groups, len(groups)):
            yield (
                [_user_id(city, person) for person in people],
                {
                    "near": _moved(*plan.scatter(1, draws)[1][0], city),
                    "within_km": 2,
                    "max_price": rng.randrange(400, 2_000),
                    "open_at": _FIRST_NOON + timedelta(rng.randrange(_DAYS), minutes=rng.randrange(_MINUTES)),
                },
            )


def _town(city: int) -> Town:
    rng, draws = random.Random(city), np.random.default_rng(city)
    places, people = generate_places(DOMAIN, CITY_PLACES, draws), generate_people(CITY_PEOPLE, draws)
    for item in places.items:
        _vary(item, city, rng)
    places = replace(places, appeal=places.appeal * (draws.random(CITY_PLACES) > _UNRATED))
    ratings = generate_ratings(people, people.activity, places, CITY_RATINGS, draws)
    columns = RatingColumns(
        user_ids=[_user_id(city, person) for person in ratings.people.tolist()],
        item_ids=[places.items[place].item_id for place in ratings.places.tolist()],
        ratings=ratings.stars.tolist(),
    )
    return Town(places.items, columns)


def _vary(item: Item, city: int, rng: random.Random) -> None:
    """Move a place of the demo's city into this one, and make its entry more like a real one."""
    item.item_id, item.time_zone = f"{rng.getrandbits(32):x}-{city}-{item.item_id}", ""
    item.position.latitude, item.position.longitude = _moved(
        item.position.latitude, item.position.longitude, city
    )
    item.tags[1] += f" {city}"  # its quarter
    item.hours = "" if rng.random() < _WITHOUT_HOURS else _hours(rng)
    if rng.random() < _IN_CHAINS:
        chain = int(_CHAINS ** rng.random())  # A few are large, and many are small.
        item.name, item.hours = f"Chain {chain}", _hours(random.Random(chain))
    if rng.random() < _WITHOUT_PRICE:
        item.ClearField("price")
    if rng.random() < _WITHOUT_DESCRIPTION:
        item.description = ""


def _hours(rng: random.Random) -> str:
    rules = [f"{days} {_times(rng)}" for days in rng.choice(_DAY_SPLITS)]
    if rng.random() < 0.15:
        rules.append(rng.choice(["PH off", f"PH {_times(rng)}"]))
    if rng.random() < 0.05:
        first, last = (f"{month} {rng.randint(1, 28):02}" for month in rng.sample(_MONTHS, 2))
        rules.append(f"{first}-{last} off")
    return "; ".join(rules)


def _times(rng: random.Random) -> str:
    def between(earliest: int, latest: int) -> str:
        hour, quarter = divmod(rng.randint(4 * earliest, 4 * latest), 4)
        return f"{hour % 24:02}:{15 * quarter:02}"

    pause = f"{between(14, 15)},{between(16, 18)}-" if rng.random() < 0.25 else ""
    return f"{between(7, 12)}-{pause}{between(20, 27)}"


def _moved(latitude: float, longitude: float, city: int) -> tuple[float, float]:
    """Return a point of the demo's city as it lies in another."""
    north, east = np.add(_FIRST_CENTRE, np.multiply(_DEGREES_APART, divmod(city, _CITIES_A_ROW))).tolist()
    stretch = np.cos(np.radians(CENTRE[0])) / np.cos(np.radians(north))
    return float(north + latitude - CENTRE[0]), float(east + (longitude - CENTRE[1]) * stretch)


def _user_id(city: int, person: int) -> str:
    return f"p{city}-{person}"
