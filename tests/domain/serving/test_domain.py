import random
import sys
from dataclasses import replace

import numpy as np

from cdgrs.hours import parse_moment
from cdgrs.user_context import DeclaredPeers, PeerLists, UserContext, keys_of
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving import freshness
from cdgrs_domain.serving.filters import Constraints
from tests.domain.domains import ask, describe, domain_of, member, random_ratings, write


def test_in_a_large_domain_own_writes_count_at_once_and_others_within_a_minute(monkeypatch):
    domain = domain_of(random_ratings(random.Random(0), 4000, 300))
    first = domain.scored(member("u1"), "blend", True)
    write(domain, {"u2": {"i1": 5}})
    assert domain.scored(member("u1"), "blend", True) is first

    now = freshness.time.monotonic()
    monkeypatch.setattr(freshness.time, "monotonic", lambda: now + 60)
    second = domain.scored(member("u1"), "blend", True)
    assert second is not first

    write(domain, {"u1": {"i7": 5}})
    assert domain.scored(member("u1"), "blend", True).history.tolist() == [domain.catalogue.ids.row("i7")]


def test_a_new_price_or_new_hours_count_at_once_and_leave_members_scores_remembered():
    details = Details("Inn", price=10, hours="10:00-14:00")
    domain = describe(domain_of(random_ratings(random.Random(0), 20, 10)), {"i1": details})
    wanted = Constraints(max_price=5, open_at=parse_moment("Friday 20:00", ""), visited="keep")
    first, item_filter = domain.scored(member("u1"), "blend", True), domain.item_filter()
    assert not item_filter.apply(wanted, [])[0].any()

    describe(domain, {"i1": replace(details, price=4, hours="10:00-22:00")})
    assert domain.scored(member("u1"), "blend", True) is first
    assert domain.item_filter() is item_filter
    assert item_filter.apply(wanted, [])[0].sum() == 1

    describe(domain, {"i1": replace(details, tags=("tea",))})
    assert domain.scored(member("u1"), "blend", True) is not first


def test_remembered_scores_stay_within_their_budget_and_change_no_answer():
    rng = random.Random(1)
    ratings = random_ratings(rng, 300, 100)
    remembering, forgetful = domain_of(ratings, 200_000), domain_of(ratings, 0)
    for _ in range(100):
        group = sorted(rng.sample(sorted(ratings), 3))
        assert ask(remembering, group) == ask(forgetful, group)
    assert 100_000 < remembering._scored_members.currsize <= 200_000


def test_a_members_trust_edges_count_toward_the_budget():
    domain = domain_of(random_ratings(random.Random(2), 20, 10))
    followed = PeerLists.of([(keys_of(f"idol{n}" for n in range(200)), np.ones(200))])
    context = UserContext.none(1)._replace(declared=DeclaredPeers(trustees=followed))
    scored = domain.scored(member("u1")._replace(context=lambda: context), "blend", True)
    edges = sum(map(sys.getsizeof, [scored.trust, *scored.trust, *scored.trust.values()]))
    assert scored.nbytes > edges > 20_000
