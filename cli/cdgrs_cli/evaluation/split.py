"""Divides ratings and visits into those that a cluster learns from and those that it is tested on."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

import numpy as np

from cdgrs.client import Item, Visit
from cdgrs.errors import invalid
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.side_data import SideData
from cdgrs_cli.evaluation.visits import first_visits, visits_to_learn_from

FEWEST_ELSEWHERE = 5


@dataclass(frozen=True)
class Split:
    """One domain's ratings and visits, divided."""

    train: DomainRatings
    visits: list[Visit]  # To train on.
    warm: DomainRatings  # Held out from users who have training ratings or visits in this domain.
    cold: DomainRatings  # Held out from users who have only those of other domains, or declared trust.
    catalogue: set[str]  # The items that a trained cluster can list.
    is_rated: bool  # If not, first visits are held out, and there are no stars to predict.


def split_ratings(
    rated: dict[str, DomainRatings],
    test_share: float,
    cold_share: float,
    by_time: bool,
    rng: np.random.Generator,
    side: SideData | None = None,
) -> dict[str, Split]:
    """Hold out `test_share` of the ratings, and make `cold_share` of each domain's eligible users cold.

    In a domain with visits alone, first visits stand for ratings, and a party's are held out together.
    By time, there is one cut-off for all domains, so that nothing in training is later than a test
    rating; a cold user's earlier ratings in the domain are then dropped. Held-out ratings of users
    of whom training says nothing are dropped too: no model can tell such users apart.
    """
    side = side or SideData()
    domains, occasions = dict(rated), {name: np.arange(len(ratings)) for name, ratings in rated.items()}
    for name in sorted(side.visits.keys() - rated.keys()):
        domains[name], occasions[name] = first_visits(side.visits[name])
    cut_off = _cut_off(domains, side, test_share) if by_time else None
    if cut_off is None:
        held = {name: rng.random(of.max() + 1)[of] < test_share for name, of in occasions.items()}
    else:
        held = {name: ratings.micros > cut_off for name, ratings in domains.items()}
    connected = {user for edge in side.trust for user in (edge.truster_id, edge.trustee_id)}
    kept = {name: ratings[~held[name]] for name, ratings in domains.items()}
    cold_users = _cold_users(kept, connected, cold_share, rng)

    train, visits, tests = {}, {}, {}
    for name, ratings in domains.items():
        hidden = held[name] | ratings.by(cold_users[name])
        train[name] = ratings[~hidden] if name in rated else ratings[:0]
        visits[name] = visits_to_learn_from(
            side.visits.get(name, ()), ratings[hidden], cold_users[name], cut_off
        )
        tests[name] = ratings[held[name] if by_time else hidden]
    local = {name: {*train[name].users, *_members(visits[name])} for name in domains}
    known = connected.union(*local.values())
    return {
        name: Split(
            train[name],
            visits[name],
            warm=test[test.by(local[name])],
            cold=test[test.by(known - local[name])],
            catalogue=_catalogue(train[name], visits[name], side.items.get(name, ())),
            is_rated=name in rated,
        )
        for name, test in tests.items()
    }


def _members(visits: Iterable[Visit]) -> set[str]:
    return {member for visit in visits for member in visit.member_ids}


def _catalogue(train: DomainRatings, visits: Sequence[Visit], items: Sequence[Item]) -> set[str]:
    known = {*train.items, *(visit.item_id for visit in visits), *(item.item_id for item in items)}
    return known - {item.item_id for item in items if item.hidden or item.deleted}


def _cut_off(domains: dict[str, DomainRatings], side: SideData, test_share: float) -> int:
    if undated := sum(not visit.HasField("timestamp") for of in side.visits.values() for visit in of):
        raise invalid("split", f"by time, every visit needs a timestamp, and {undated:,} have none")
    micros = np.concatenate([ratings.micros for ratings in domains.values()])
    if undated := int((micros == 0).sum()):
        raise invalid("split", f"by time, every rating needs a timestamp, and {undated:,} have none")
    return int(np.quantile(micros, 1 - test_share, method="lower"))


def _cold_users(
    train: dict[str, DomainRatings], connected: Set[str], share: float, rng: np.random.Generator
) -> dict[str, set[str]]:
    """Choose among users with declared trust, or enough training ratings elsewhere, and nobody twice."""
    counts = {name: Counter(ratings.users) for name, ratings in train.items()}
    totals = sum(counts.values(), Counter())
    chosen: dict[str, set[str]] = {}
    for name, here in counts.items():
        taken = set().union(*chosen.values())
        eligible = [
            user
            for user in here
            if (user in connected or totals[user] - here[user] >= FEWEST_ELSEWHERE) and user not in taken
        ]
        chosen[name] = {
            eligible[row] for row in rng.permutation(len(eligible))[: round(share * len(eligible))]
        }
    return chosen
