"""Calibration, scoring and explanation read one definition of each signal."""

import dataclasses
import random

import numpy as np
import pytest

from cdgrs.storage.packing import pack, unpack
from cdgrs.user_context import DeclaredPeers, PeerLists, Sources, UserContext, keys_of
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.dataset import StoredItem
from cdgrs_domain.models.baseline import Baseline, fit_leniency
from cdgrs_domain.models.blend.model import Blend
from cdgrs_domain.models.blend.signals.base import Prior
from cdgrs_domain.models.blend.signals.table import SIGNALS
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.blend.weights import row_shares, weight_table
from cdgrs_domain.models.embedding import fit_item_factors
from cdgrs_domain.models.user_features import user_features
from cdgrs_domain.training.fitting import FitInputs, fit
from cdgrs_domain.training.holdout import hold_out
from cdgrs_domain.training.priors import WeightPrior
from cdgrs_domain.training.snapshot import Snapshot
from tests.domain.domains import domain_of, random_ratings


@pytest.fixture(scope="module")
def fitted():
    """A domain with text, fitted with one source; and what that source tells about users, by key."""
    rng = random.Random(0)
    domain, source = domain_of(random_ratings(rng, 400, 60)), domain_of(random_ratings(rng, 400, 30, 20))
    rows = domain.catalogue.ids.put([f"i{n}" for n in range(70)]).tolist()
    words = ["tea", "rice", "soup", "cake", "fish", "bread"]
    domain.update(
        {
            row: StoredItem(
                Details(tags=tuple(rng.sample(words, 2)), position=(rng.random(), 0)), False, False
            )
            for row in rows
        },
        {},
    )
    other = source.ratings.matrix
    embedding = fit_item_factors(other), np.arange(other.n_items)

    def sources(keys):
        features = user_features(
            other, source.view().state.baseline, source.ratings.users.rows(keys), embedding
        )
        return Sources.of({"stay": features}, len(keys))

    snapshot = Snapshot.of(domain)
    matrix, everyone = snapshot.matrix, sources(snapshot.matrix.user_keys)
    held = hold_out(matrix, everyone.history(), np.ones(matrix.n_items, bool))
    inputs = FitInputs(
        snapshot, fit_item_factors(matrix), fit_leniency(matrix), everyone, held, PeerLists(), np.ones(400)
    )
    domain.set_fits({1: fit(inputs)}, 1)
    return domain, sources, held, matrix


@pytest.mark.parametrize("user", ["u1", "u2", "u3"])
def test_the_parts_of_an_explanation_add_up_to_the_score(fitted, user):
    domain, sources, _, _ = fitted
    view, matrix = domain.view(), domain.ratings.matrix
    peers = PeerLists.of([(keys_of(["u7", "u8", "nobody"]), np.array([0.5, 0.2, 0.9]))])
    context = UserContext.none(1)._replace(
        generation=1,
        sources=sources(keys_of([user])),
        trusted=peers,
        merged=peers,
        declared=DeclaredPeers(peers, peers),
    )
    person, items = domain.people(keys_of([user]), context, True), np.arange(matrix.n_items)
    weights = {
        signal.name: [weight] * 3
        for signal, weight in zip(SIGNALS, np.linspace(-1, 1, len(SIGNALS)), strict=True)
    }
    shares = items / len(items)
    listings = np.column_stack([np.where(items % 3, np.nan, shares), items + 1, shares])
    state = dataclasses.replace(
        view.state,
        new=items % 2 == 0,
        traits=view.state.traits._replace(listings=listings),
        baseline=Baseline(matrix, np.zeros(len(items)), {}, listings),
    )
    vars(state)["ratings_per_item"] = 0.1  # With more, the fullness of an entry would not count.
    blend = Blend(state, dataclasses.replace(view.loaded.fitted.blend, weights=weights))
    readings, scoring = blend.read(blend.evidence(person)), blend.score(person)

    assert {reading.signal for reading in readings if reading.values.at(items).any()} == set(SIGNALS)
    unseen = np.setdiff1d(items, matrix.by_user.line(person.rows[0])[0])
    chances = scoring.scores.values()[unseen]
    assert np.ptp(np.log(chances) - scoring.explain(unseen).sum(axis=0)) < 0.02
    assert chances.sum() == pytest.approx(1)


def test_calibration_learns_that_random_ratings_tell_nothing(fitted):
    weights = fitted[0].view().loaded.fitted.blend.weights
    assert abs(Prior(*weights["vote"]).short) < 0.25
    assert abs(Prior(*weights["remote_taste"]).cold) < 1.5


def test_a_stored_fit_outlives_the_coming_and_going_of_signals(fitted):
    domain = fitted[0]
    stored = BlendFit({"retired": {"table": [1, 2]}}, {"retired": [1.0, 1.0, 0.0], "liked": [2.0, 2.0, 0.0]})
    stranger = domain.people(keys_of(["stranger"]), UserContext.none(1), True)
    loaded, without = (Blend(domain.view().state, each) for each in (unpack(BlendFit, pack(stored)), None))
    most_liked = domain.ratings.matrix.items.likes.argmax()
    assert (
        loaded.score(stranger).scores.values()[most_liked]
        > without.score(stranger).scores.values()[most_liked]
    )


def test_the_hold_out_hides_cold_users_and_hidden_items_whole(fitted):
    _, _, (held, *_), matrix = fitted
    train, hidden = held.split(matrix)
    assert len(held.cold_users) and held.hidden_items.any()
    assert not train.by_user.length[held.cold_users].any()
    assert not train.by_item.length[held.hidden_items].any()
    assert train.by_user.length[held.warm_users].all()
    assert (train.compressed() + hidden != matrix.compressed()).nnz == 0


def test_few_ratings_are_held_out_in_several_folds_that_hide_different_users(fitted):
    folds = fitted[2]
    cold = np.concatenate([held.cold_users for held in folds])
    assert len(folds) > 1
    assert len(set(cold.tolist())) == len(cold)


def test_every_bound_holds_at_every_length_of_history(fitted):
    table = weight_table(fitted[0].view().loaded.fitted.blend.weights)
    visible, _ = fitted[2][0].split(Snapshot.of(fitted[0]).matrix)
    _, (least, *_), (most, *_) = WeightPrior.of(visible.items.likes)
    assert (np.sign(least) == np.sign([signal.least for signal in SIGNALS])).all()
    for history in (0, 1, 2, 5, 30, 100, 5000):
        weights = row_shares(history) @ table
        assert (least - 1e-6 <= weights).all() and (weights <= most + 1e-6).all()
