"""The city's generated people. The first four are the friends of the demo."""

from dataclasses import dataclass

import numpy as np

from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs_cli.city import plan
from cdgrs_cli.city.kinds import TASTES

GROUP_ID = "friday-dinner"
HOTEL_GUEST = "dara"
_FRIENDS_TASTES = {
    "asha": ("heritage", "wellness"),
    "ben": ("nightlife", "heritage"),
    "chen": ("budget", "heritage"),
    HOTEL_GUEST: ("heritage", "arts"),
}
FRIENDS = tuple(_FRIENDS_TASTES)

_NAMES = (
    "Aarav, Amara, Anika, Arjun, Carlos, Elena, Farah, Hana, Imran, Isha, Jonas, Kabir, Kofi, Leila, "
    "Lucia, Maya, Meera, Nadia, Neha, Noah, Omar, Priya, Rahul, Rohan, Sana, Sofia, Tara, Tomas, Uma, "
    "Vikram, Yuki, Zoya"
)
_HOTELS_ONLY = 0.05
_MOST_PROFILES = 5_000


@dataclass(frozen=True)
class Residents:
    """People, with the hidden traits that their ratings in every domain are drawn from."""

    ids: np.ndarray
    tastes: np.ndarray  # A first and a second taste each.
    generosity: np.ndarray  # Stars above the usual.
    activity: np.ndarray  # The relative number of ratings.
    hotels_only: np.ndarray
    profiles: list[Profile]  # For the first few thousand.


def generate_people(count: int, rng: np.random.Generator) -> Residents:
    """Return `count` people. Activity is log-normal, and one in twenty rates nothing but hotels."""
    ids = np.array([*FRIENDS, *(f"p{number}" for number in range(len(FRIENDS), count))], dtype=object)
    first = rng.integers(len(TASTES), size=count)
    tastes = np.column_stack([first, (first + rng.integers(1, len(TASTES), size=count)) % len(TASTES)])
    generosity = rng.normal(0, 0.4, count)
    activity = rng.lognormal(0, 0.9, count)
    hotels_only = rng.random(count) < _HOTELS_ONLY

    friends = slice(len(FRIENDS))
    tastes[friends] = [[TASTES.index(taste) for taste in pair] for pair in _FRIENDS_TASTES.values()]
    activity[friends] = 3
    hotels_only[friends] = ids[friends] == HOTEL_GUEST
    others = slice(len(FRIENDS), _MOST_PROFILES)
    profiles = [*_friends_profiles(), *_profiles(ids[others], tastes[others, 0], rng)]
    return Residents(ids, tastes, generosity, activity, hotels_only, profiles)


def _friends_profiles() -> list[Profile]:
    asha, ben, chen, dara = (
        Profile(user_id=name, name=name.title(), companion="friends") for name in FRIENDS
    )
    asha.domains["restaurants"].required_tags.append("vegetarian")
    chen.domains["restaurants"].budget = 900
    return [asha, ben, chen, dara]


def _profiles(ids: np.ndarray, tastes: np.ndarray, rng: np.random.Generator) -> list[Profile]:
    count = len(ids)
    quarters, homes = plan.scatter(count, rng)
    columns = (
        ids,
        rng.choice(_NAMES.split(", "), count),
        rng.choice(list("ABCDGHJKLMNPRSTV"), count),
        rng.integers(1950, 2006, count),
        rng.choice(["family", "friends", "partner", ""], count),
        np.array(list(plan.QUARTERS))[quarters],
        homes,
        np.where(rng.random(count) < 0.3, np.array(TASTES)[tastes], ""),
        np.where(rng.random(count) < 0.15, rng.choice([800, 1200, 2000], count), 0),
        rng.random(count) < 0.1,
    )
    return [
        Profile(
            user_id=user_id,
            name=f"{name} {initial}.",
            birth_year=born,
            companion=companion,
            locality=quarter,
            home=Position(latitude=home[0], longitude=home[1]),
            liked_tags=[liked] if liked else [],
            domains={
                "restaurants": DomainPreferences(
                    budget=budget or None, required_tags=["vegetarian"] if vegetarian else []
                )
            },
        )
        for user_id, name, initial, born, companion, quarter, home, liked, budget, vegetarian in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
