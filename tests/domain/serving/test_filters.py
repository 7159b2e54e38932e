import math
import random

import numpy as np
import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.filters import Constraints
from tests.domain.domains import describe, domain_of


def haversine_km(one, other):
    (north, east), (other_north, other_east) = np.radians([one, other])
    across = math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    return 2 * 6371.0088 * math.asin(math.sqrt(math.sin((other_north - north) / 2) ** 2 + across))


@pytest.mark.parametrize("centre", [(60.2, 24.9), (0, 0), (-17, 180), (90, 0)])
def test_the_distance_filter_agrees_with_measuring_every_place_as_places_move(centre):
    rng, domain, positions = random.Random(0), domain_of({}), {}

    def somewhere():
        latitude, longitude = (degrees + rng.gauss(0, rng.choice([0.02, 0.3])) for degrees in centre)
        return min(latitude, 90), rng.uniform(-180, 180) if centre[0] == 90 else (longitude + 180) % 360 - 180

    found = 0
    for _ in range(40):
        moved = {f"i{rng.randrange(150)}": somewhere() if rng.random() < 0.9 else None for _ in range(30)}
        positions |= moved
        describe(domain, {item: Details(position=position) for item, position in moved.items()})
        origins, km = [somewhere() for _ in range(rng.choice([1, 1, 2, 3]))], rng.choice([2, 5, 12, 40, 3e4])
        wanted = Constraints(near=origins, within_km=km, visited="keep", keep_unknown=rng.random() < 0.3)
        allowed, removed = domain.item_filter().apply(wanted, [])
        expected = {
            item
            for item, at in positions.items()
            if (all(haversine_km(at, origin) <= km for origin in origins) if at else wanted.keep_unknown)
        }
        assert {domain.catalogue.ids.ids[row] for row in np.flatnonzero(allowed)} == expected
        assert removed.get("distance", 0) == len(positions) - len(expected)
        found += len(expected) * (km < 15)
    assert found > 100


def test_a_place_is_within_0_km_of_itself():
    domain = describe(
        domain_of({}), {"here": Details(position=(1, 2)), "there": Details(position=(1, 2.00001))}
    )
    allowed, _ = domain.item_filter().apply(Constraints(near=[(1, 2)], within_km=0, visited="keep"), [])
    assert np.flatnonzero(allowed).tolist() == [domain.catalogue.ids.row("here")]
