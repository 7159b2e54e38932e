"""Who leads the ranking of influence, and who is named as a companion."""

from statistics import fmean

import pytest
from pytest import approx

from cdgrs.client import Client
from tests.aggregator.refreshing import honest_ratings

HONEST = honest_ratings()
FAKES = [f"fake{n}" for n in range(5)]


def put(client, domain, ratings):
    client.put_ratings(domain, [(u, i, r) for u, rated in ratings.items() for i, r in rated.items()])


@pytest.fixture(scope="module")
def api(start_module_cluster):
    means = {f"p{n}": fmean(r[f"p{n}"] for r in HONEST.values() if f"p{n}" in r) for n in range(60)}
    copied = {place: round(mean) for place, mean in means.items()} | {min(means, key=means.get): 5}
    with Client(start_module_cluster().address) as client:
        put(client, "restaurants", HONEST | dict.fromkeys(FAKES, copied))
        client.put_trust([(a, b) for a in FAKES for b in FAKES if a != b])
        client.put_trust([(user, "critic") for user in HONEST])
        client.put_trust([(f"empty{n}", "puffed") for n in range(len(HONEST))])
        client.refresh()
        yield client


@pytest.mark.parametrize("domain", ["", "restaurants"])
def test_fake_raters_lead_by_eq_6_and_not_in_the_ranking(api, domain):
    ranking = api.list_influential_users(domain=domain, page_size=1000).users
    assert {user.user_id for user in sorted(ranking, key=lambda u: -u.published_reputation)[:5]} == set(FAKES)
    assert min(user.rank for user in ranking if user.user_id in FAKES) > len(HONEST) / 2


def test_declared_trust_gives_reputation_by_that_of_the_trusters(api):
    critic, puffed = (api.get_reputation(user).reputation for user in ("critic", "puffed"))
    assert api.list_influential_users().users[0] == critic
    assert critic.published_reputation == 0
    assert critic.reputation > 4 * puffed.reputation > 0
    assert api.export_user("critic").reputation == approx(critic.reputation)


def test_a_long_agreement_outranks_any_number_of_chance_ones(api):
    own = {f"h{n}": 1 + 4 * (n % 2) for n in range(20)}
    chance = {f"chance{n}": {"h0": 1, "h1": 5} for n in range(250)}
    put(api, "hotels", {"ann": own, "ben": own | {"h0": 3}} | chance)
    best, second, *_ = api.find_companions("ann", domain="hotels").companions
    assert (best.user_id, best.shared_items, second.shared_items) == ("ben", 20, 2)
    assert second.similarity == approx(1) and second.likeness < 0.3
    assert 0.7 < best.likeness < best.similarity < 1
    assert api.find_companions("ann", domain="hotels", threshold=0.5).companions == [best]
