"""Divides ratings into those that a cluster learns from and those that it is tested on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from cdgrs.errors import invalid
from cdgrs_cli.evaluation.ratings import DomainRatings

FEWEST_ELSEWHERE = 5


@dataclass(frozen=True)
class Split:
    """One domain's ratings, divided."""

    train: DomainRatings
    warm: DomainRatings  # Held out from users who have training ratings in this domain.
    cold: DomainRatings  # Held out from users who have them only in other domains.


def split_ratings(
    domains: dict[str, DomainRatings],
    test_share: float,
    cold_share: float,
    by_time: bool,
    rng: np.random.Generator,
) -> dict[str, Split]:
    """Hold out `test_share` of the ratings, and make `cold_share` of each domain's eligible users cold.

    By time, there is one cut-off for all domains, so that nothing in training is later than a test
    rating; a cold user's earlier ratings in the domain are then dropped. Held-out ratings of users
    with no training rating anywhere are dropped too: no model can tell such users apart.
    """
    if by_time:
        cut_off = _cut_off(domains, test_share)
        held = {name: ratings.micros > cut_off for name, ratings in domains.items()}
    else:
        held = {name: rng.random(len(ratings)) < test_share for name, ratings in domains.items()}
    cold_users = _cold_users(
        {name: ratings[~held[name]] for name, ratings in domains.items()}, cold_share, rng
    )

    parts = {}
    for name, ratings in domains.items():
        cold = ratings.by(cold_users[name])
        parts[name] = ratings[~held[name] & ~cold], ratings[held[name] if by_time else held[name] | cold]
    known = {user for train, _ in parts.values() for user in train.users}
    splits = {}
    for name, (train, test) in parts.items():
        local = set(train.users)
        splits[name] = Split(train, test[test.by(local)], test[test.by(known - local)])
    return splits


def _cut_off(domains: dict[str, DomainRatings], test_share: float) -> int:
    micros = np.concatenate([ratings.micros for ratings in domains.values()])
    if undated := int((micros == 0).sum()):
        raise invalid("split", f"by time, every rating needs a timestamp, and {undated:,} have none")
    return int(np.quantile(micros, 1 - test_share, method="lower"))


def _cold_users(
    train: dict[str, DomainRatings], share: float, rng: np.random.Generator
) -> dict[str, set[str]]:
    """Choose among users with enough training ratings elsewhere. Nobody is chosen in two domains."""
    counts = {name: Counter(ratings.users) for name, ratings in train.items()}
    totals = sum(counts.values(), Counter())
    chosen: dict[str, set[str]] = {}
    for name, here in counts.items():
        taken = set().union(*chosen.values())
        eligible = [
            user for user in here if totals[user] - here[user] >= FEWEST_ELSEWHERE and user not in taken
        ]
        chosen[name] = {
            eligible[row] for row in rng.permutation(len(eligible))[: round(share * len(eligible))]
        }
    return chosen
