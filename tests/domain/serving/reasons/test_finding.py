import numpy as np
import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.dataset import StoredItem
from cdgrs_domain.serving.reasons.facts import Facts
from cdgrs_domain.serving.reasons.finding import CLAIMS
from tests.domain.domains import domain_of, member, refresh


@pytest.fixture(scope="module")
def twins():
    """Two places that are alike in everything, and a member who loves the first and one who hates it."""
    ratings = {f"fan{n}": {"first": 5, "second": 5} for n in range(5)}
    domain = domain_of(ratings | {"lover": {"first": 5}, "hater": {"first": 1}})
    details = Details(description="tripe stew", tags=("offal",), position=(5.0, 5.0))
    domain.update({row: StoredItem(details, False, False) for row in range(2)}, {})
    return refresh(domain)


@pytest.mark.parametrize("kind", ["similar_users", "similar_items", "nearby", "tags", "topics", "enjoyment"])
def test_a_claim_that_a_like_would_back_does_not_hold_for_a_dislike(twins, kind):
    def claim(user_id):
        person, item = member(user_id), twins.catalogue.ids.row("second")
        facts = Facts(twins, [person], np.array([item]))
        return CLAIMS[kind](facts, item, facts.speaker(0, twins.scored(person, "blend", True)), "")

    assert claim("lover")
    assert not claim("hater")
