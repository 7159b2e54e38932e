"""Who goes where in the generated city, and what they make of it."""

from dataclasses import dataclass

import numpy as np

from cdgrs_cli.city.kinds import TASTES
from cdgrs_cli.city.people import Residents
from cdgrs_cli.city.places import Places

_FIRST_TASTE, _SECOND_TASTE = 0.6, 0.22  # Shares of a person's outings; the rest are to any kind of place.
_YEAR_2024 = (1_704_067_200, 1_735_689_600)


@dataclass(frozen=True)
class GeneratedRatings:
    """One domain's ratings, ordered by person. People and places are given by index."""

    people: np.ndarray
    places: np.ndarray
    stars: np.ndarray
    seconds: np.ndarray  # Since 1970.


def generate_ratings(
    people: Residents, activity: np.ndarray, places: Places, count: int, rng: np.random.Generator
) -> GeneratedRatings:
    """Return `count` ratings from 1 to 5, each of a different pair of a person and a place.

    stars = 3 + generosity + quality + noise, and 1.3 more for a first taste or 0.8 for a second.
    """
    pairs = np.empty(0, np.int64)
    while (missing := count - len(pairs)) > 0:
        pairs = np.concatenate([pairs, _outings(people, activity, places, missing * 5 // 4 + 50, rng)])
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    pairs = np.delete(pairs, rng.choice(len(pairs), len(pairs) - count, replace=False))
    who, where = np.divmod(pairs, len(places.items))
    stars = expected_stars(people, places, who, where) + rng.normal(0, 0.55, count)
    return GeneratedRatings(who, where, stars.round().clip(1, 5), rng.integers(*_YEAR_2024, count))


def expected_stars(people: Residents, places: Places, who: np.ndarray, where: np.ndarray) -> np.ndarray:
    """Return the stars of some people for a place each, without the noise."""
    fit = (people.tastes[who] == places.tastes[where, None]) @ np.array([1.3, 0.8])
    return 3 + fit + people.generosity[who] + places.quality[where]


def _outings(
    people: Residents, activity: np.ndarray, places: Places, count: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw a person by activity, a taste by their leanings, and a place of that taste by appeal."""
    who = np.repeat(np.arange(len(activity)), rng.multinomial(count, activity / activity.sum()))
    mood = rng.random(count)
    tastes = np.where(
        mood < _FIRST_TASTE + _SECOND_TASTE,
        people.tastes[who, (mood >= _FIRST_TASTE).astype(np.intp)],
        rng.integers(len(TASTES), size=count),
    )
    # Each taste's places share one unit of the cumulative scale.
    shares = places.appeal / np.bincount(places.tastes, places.appeal)[places.tastes]
    where = np.searchsorted(shares.cumsum()[:-1], tastes + rng.random(count), side="right")
    return who * len(places.items) + where
