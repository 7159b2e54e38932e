import random
from statistics import fmean

import pytest

from cdgrs.user_context import keys_of
from cdgrs_domain.training.credibility import credibility
from tests.aggregator.refreshing import honest_ratings
from tests.domain.domains import domain_of, random_ratings


def credibilities(ratings):
    data = domain_of(ratings).ratings
    return dict(zip(ratings, credibility(data.matrix)[data.users.rows(keys_of(ratings))], strict=True))


@pytest.mark.parametrize(
    ("accounts", "places", "noise", "bias"),
    [(1, 60, 0, 0), (30, 60, 0, 0), (5, 20, 0, 0), (5, 20, 0, -1), (5, 60, 1, 0)],
    ids=["alone", "many", "few places", "a star lower", "with noise"],
)
def test_accounts_that_copy_the_means_lose_most_and_honest_users_nothing(accounts, places, noise, bias):
    rng, honest = random.Random(0), honest_ratings()
    means = {f"p{n}": fmean(r[f"p{n}"] for r in honest.values() if f"p{n}" in r) for n in range(places)}
    fakes = {
        f"fake{n}": {p: min(max(round(rng.gauss(mean, noise)) + bias, 1), 5) for p, mean in means.items()}
        for n in range(accounts)
    }
    found = credibilities(honest | fakes)
    assert max(found[user] for user in fakes) < 0.4
    assert fmean(found[user] for user in honest) > 0.98


@pytest.mark.parametrize("seed", range(20))
def test_a_few_ratings_are_never_held_against_anyone(seed):
    rng = random.Random(seed)
    assert set(credibilities(random_ratings(rng, rng.randint(1, 30), 8, most=6)).values()) == {1}


def test_where_everyone_gives_everything_the_same_nobody_is_suspect():
    ratings = {f"u{user}": {f"p{n}": 5 for n in range(30)} for user in range(10)}
    assert set(credibilities(ratings).values()) == {1}
