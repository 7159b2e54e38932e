"""Domains in memory, for tests of the maths."""

import numpy as np

from cdgrs.advice import Advisers
from cdgrs.keys import key_of
from cdgrs_domain.domain import Domain, Member
from cdgrs_domain.filters import Constraints
from cdgrs_domain.memory.ratings import History
from cdgrs_domain.opinions import Wishes
from cdgrs_domain.ranking import Question, rank


def write(domain, ratings):
    """Replace the histories in {user: {item: stars}}."""
    histories = {
        key_of(user): History(
            user, domain.catalogue.ids.put(list(rated)), domain.scale.to_units(np.array(list(rated.values())))
        )
        for user, rated in ratings.items()
    }
    domain.update({}, histories)
    return domain


def domain_of(ratings, cache_bytes=2**20):
    return write(Domain("places", cache_bytes), ratings)


def random_ratings(rng, n_users, n_items, most=8):
    return {
        f"u{user}": {
            f"i{item}": rng.randint(1, 5) for item in rng.sample(range(n_items), rng.randint(1, most))
        }
        for user in range(n_users)
    }


def member(user_id):
    return Member(user_id, key_of(user_id), Wishes(), 0, lambda: Advisers.none(1))


def ask(domain, user_ids, model="blend", strategy="influence"):
    """Return the ids and scores of a group's ten best items."""
    question = Question([member(u) for u in user_ids], None, 10, model, strategy, Constraints(), (), False)
    items, values = rank(domain, question).choice
    return [(domain.catalogue.ids.ids[row], value) for row, value in zip(items, values, strict=True)]
