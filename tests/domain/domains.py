"""Domains in memory, for tests of the maths."""

import numpy as np

from cdgrs.keys import key_of
from cdgrs.storage.packing import pack, unpack
from cdgrs.user_context import PeerLists, Sources, UserContext
from cdgrs_domain.data.dataset import StoredItem
from cdgrs_domain.data.ratings import History
from cdgrs_domain.models.baseline import fit_leniency
from cdgrs_domain.models.embedding import fit_item_factors
from cdgrs_domain.models.fitted import DomainFit
from cdgrs_domain.serving.domain import Domain, Member
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.ranking import GroupQuery, rank
from cdgrs_domain.serving.scored_members import Preferences
from cdgrs_domain.training.fitting import FitInputs, fit
from cdgrs_domain.training.holdout import hold_out
from cdgrs_domain.training.snapshot import Snapshot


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


def describe(domain, items):
    """Put {item: Details} in the catalogue. An item whose details are None is deleted."""
    rows = domain.catalogue.ids.put(list(items)).tolist()
    entries = (StoredItem(details, False, details is None) for details in items.values())
    domain.update(dict(zip(rows, entries, strict=True)), {})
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
    return Member(user_id, key_of(user_id), Preferences(), 0, lambda: UserContext.none(1))


def ask(domain, user_ids, model="blend", strategy="influence"):
    """Return the ids and scores of a group's ten best items."""
    question = GroupQuery([member(u) for u in user_ids], None, 10, model, strategy, Constraints(), (), False)
    items, values = rank(domain, question).choice
    return [(domain.catalogue.ids.ids[row], value) for row, value in zip(items, values, strict=True)]


def refresh(domain):
    """Fit the domain by itself, and serve that fit."""
    snapshot = Snapshot.of(domain)
    matrix, sources = snapshot.matrix, Sources.of({}, snapshot.matrix.n_users)
    held = hold_out(matrix, sources.history(), snapshot.has_text)
    factors, leniency = fit_item_factors(matrix), fit_leniency(matrix)
    fitted = fit(FitInputs(snapshot, factors, leniency, sources, held, PeerLists(), np.ones(matrix.n_users)))
    domain.set_fits({1: unpack(DomainFit, pack(fitted))}, 1)
    return domain
