"""The whole city, at any size."""

from dataclasses import dataclass

import numpy as np

from cdgrs_cli.city.people import Residents, generate_people
from cdgrs_cli.city.places import Places, generate_places
from cdgrs_cli.city.ratings import GeneratedRatings, generate_ratings

DEMO_RATINGS = 100_000
FEWEST_RATINGS = 1_000

# For each domain: its places at the demo's size, which are the CDGRS paper's, and its percentage of ratings.
_SIZES = {
    "restaurants": (8_857, 55),
    "hotels": (1_023, 20),
    "shopping": (1_139, 15),
    "attractions": (115, 10),
}
DOMAINS = tuple(_SIZES)
_RATINGS_PER_PERSON = 25
_FEWEST_PLACES = 64


@dataclass(frozen=True)
class City:
    """People, and each domain's places and ratings."""

    people: Residents
    places: dict[str, Places]
    ratings: dict[str, GeneratedRatings]


def generate_city(ratings: int = DEMO_RATINGS, seed: int = 0) -> City:
    """Return a city with so many ratings. The same arguments give the same city.

    People grow in step with the ratings. So do the catalogues up to the demo's size, and with the
    cube root beyond it.
    """
    if ratings < FEWEST_RATINGS:
        raise ValueError(f"a city needs at least {FEWEST_RATINGS} ratings")
    rng = np.random.default_rng(seed)
    growth = min(ratings / DEMO_RATINGS, (ratings / DEMO_RATINGS) ** (1 / 3))
    city = City(generate_people(ratings // _RATINGS_PER_PERSON, rng), {}, {})
    for domain, (catalogue, percentage) in _SIZES.items():
        places = generate_places(domain, max(round(catalogue * growth), _FEWEST_PLACES), rng)
        activity = city.people.activity * np.where(city.people.hotels_only, 2 * (domain == "hotels"), 1)
        city.places[domain] = places
        city.ratings[domain] = generate_ratings(
            city.people, activity, places, ratings * percentage // 100, rng
        )
    return city
