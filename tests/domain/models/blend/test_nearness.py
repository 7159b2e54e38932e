import numpy as np
import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.scored_members import Preferences
from tests.domain.domains import describe, domain_of, member

TOKYO, SUBURB, HELSINKI = (35.7, 139.7), (35.9, 139.7), (60.2, 24.9)


def chances(home):
    """Return a newcomer's scores for places that differ only in position: central, suburban and unknown."""
    places = {"central": TOKYO, "suburban": SUBURB, "unplaced": None}
    domain = domain_of({f"fan{n}": dict.fromkeys(places, 5) for n in range(5)})
    describe(domain, {item: Details(position=position) for item, position in places.items()})
    scored = domain.scored(member("newcomer")._replace(preferences=Preferences(home=home)), "blend", True)
    return scored.scoring.scores.values()[domain.catalogue.ids.rows(places)]


def test_a_traveller_is_not_sent_to_the_places_that_lack_a_position():
    assert chances(HELSINKI) == pytest.approx(np.full(3, 1 / 3), rel=0.01)


def test_a_place_without_a_position_comes_between_near_and_far_ones():
    central, suburban, unplaced = chances(TOKYO)
    assert central > unplaced > suburban
