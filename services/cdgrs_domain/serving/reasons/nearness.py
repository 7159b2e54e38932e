"""Claims that an item is near where a member goes, or lives."""

import math

import numpy as np
from numba import njit

from cdgrs_domain.data import geography
from cdgrs_domain.data.geography import EARTH_RADIUS_KM
from cdgrs_domain.data.matrix import is_dislike
from cdgrs_domain.data.scale import LIKED
from cdgrs_domain.models.areas import SPREAD, VISITS
from cdgrs_domain.serving.reasons.facts import Claim, Facts, Speaker
from cdgrs_domain.serving.reasons.wording import (
    HAVE_BEEN,
    HAVE_RATED,
    HAVE_VISITED,
    LIKE,
    LIVE,
    distance,
    members_who,
)

_NEAR_KM = 3.0
_WALK_KM = 1.0  # A member's own place that is so near is cited without a look at the others.
_ROUNDING_KM = 0.002  # of an area's centre


def nearby(facts: Facts, item: int, speaker: Speaker, source: str) -> Claim | None:
    """It is near a place that the member has been to and does not dislike, or near their home."""
    place, km = _nearest(facts.catalogue.points, item, speaker.items, speaker.values)
    if km > _WALK_KM:
        if claim := near_home(facts, item, speaker):
            return claim
        if (remote_km := _remote_km(facts, item, speaker)) < min(km, _NEAR_KM):
            who = members_who(HAVE_BEEN, len(facts.members))
            return Claim(f"Within {distance(remote_km)} of somewhere that {who}")
    if km > _NEAR_KM:
        return None
    value = speaker.values[place]
    verb = LIKE if value >= LIKED else HAVE_VISITED if value < 0 else HAVE_RATED
    described, item_id = facts.described(int(speaker.items[place]), members_who(verb, len(facts.members)))
    return Claim(f"Within {distance(km)} of {described}", item_id=item_id)


def near_home(facts: Facts, item: int, speaker: Speaker) -> Claim | None:
    """It gives no distance, from which the others could work out where that is."""
    home = speaker.member.preferences.home
    if home and math.dist(facts.catalogue.points[item], geography.point(*home)) * EARTH_RADIUS_KM <= _NEAR_KM:
        return Claim(f"Near where {members_who(LIVE, len(facts.members))}")
    return None


def _remote_km(facts: Facts, item: int, speaker: Speaker) -> float:
    """Return a distance within which the member has been, in another domain.

    An area's visits have the mean squared distance d² + spread, so at least one is no farther than its root.
    """
    point = (facts.catalogue.points[item] * EARTH_RADIUS_KM).tolist()
    squares = [math.dist(point, area[:VISITS]) ** 2 + area[SPREAD] for area in speaker.remote_areas]
    return math.sqrt(min(squares, default=math.inf)) + _ROUNDING_KM


@njit(cache=True)
def _nearest(points: np.ndarray, item: int, items: np.ndarray, values: np.ndarray) -> tuple[int, float]:
    """Return the place among a member's items of the nearest that is not disliked, and its km."""
    nearest, least = -1, np.inf
    for place, other in enumerate(items):
        square = 0.0
        for axis in range(points.shape[1]):
            square += (points[other, axis] - points[item, axis]) ** 2
        if square < least and not is_dislike(values[place]):
            nearest, least = place, square
    return nearest, np.sqrt(least) * EARTH_RADIUS_KM
