"""Calibration may score its trial fit against the hidden ratings, but the trial fit must not see them."""

import asyncio
import random

import numpy as np

from cdgrs.client import Client
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.store import Store
from cdgrs.user_context import DeclaredPeers, PeerLists, Sources, keys_of
from cdgrs_domain.models.stored_fit import STORED_FIT
from cdgrs_domain.models.user_features import user_features
from cdgrs_domain.training import trainer
from cdgrs_domain.training.holdout import HoldOut, hold_out
from cdgrs_domain.training.snapshot import Snapshot
from cdgrs_domain.training.trainer import Trainer
from tests.domain.domains import domain_of, random_ratings


def choose_hidden(ratings, elsewhere):
    """Return the first fold that a trainer makes, and its hidden cells as (user id, item id)."""
    snapshot = Snapshot.of(domain_of(ratings))
    matrix, user_ids = snapshot.matrix, dict(zip(keys_of(ratings).tolist(), ratings, strict=True))
    held = hold_out(matrix, np.full(matrix.n_users, elsewhere), snapshot.has_text)[0]
    cells = held.split(matrix)[1].tocoo()
    users = [user_ids[key] for key in matrix.user_keys[cells.row].tolist()]
    return held, list(zip(users, [snapshot.item_ids[item] for item in cells.col], strict=True))


def test_other_hidden_ratings_leave_the_trial_fit_as_it_was(monkeypatch):
    rng = random.Random(0)
    ratings = random_ratings(rng, 400, 60)
    source = Trainer(Snapshot.of(domain_of(random_ratings(rng, 400, 30, 20))))
    embedding = source.factors, np.arange(source.matrix.n_items)
    sources = Sources.of(
        {"stay": user_features(source.matrix, source.baseline, np.arange(400), embedding)}, 400
    )
    held, cells = choose_hidden(ratings, elsewhere=10)
    visible, answers = held.split(Snapshot.of(domain_of(ratings)).matrix)
    is_visible = np.zeros(answers.shape, bool)
    is_visible[visible.compressed().tocoo().coords] = True

    class SameAnswers(HoldOut):
        """Both trial fits are scored against the same ratings, so only a leak can tell them apart."""

        def split(self, matrix):
            return super().split(matrix)[0], answers

    def hide_all_else(matrix, *_):
        return [SameAnswers(*held._replace(hidden=~is_visible[matrix.compressed().tocoo().coords]))]

    def train():
        learner = Trainer(Snapshot.of(domain_of(ratings)))
        _, summary = learner.hold_out(sources, DeclaredPeers())
        return summary, learner.fit(PeerLists(), np.ones(400))

    monkeypatch.setattr(trainer, "hold_out", hide_all_else)
    summary, first = train()
    for user_id, item_id in cells:
        del ratings[user_id][item_id]
        ratings[user_id].setdefault(f"i{rng.randrange(60)}", rng.randint(1, 5))
    other_summary, second = train()

    assert not np.array_equal(first.factors, second.factors)
    np.testing.assert_equal(other_summary, summary)
    np.testing.assert_equal(second.blend.weights, first.blend.weights)
    assert second.blend.enjoyment_weights == first.blend.enjoyment_weights


def test_hidden_stars_do_not_reach_calibration_through_the_weights_of_eq_3(start_cluster):
    cluster = start_cluster(["eat", "shop", "stay"])

    async def read_fit(generation):
        store = Store(ServiceSettings(redis_url=cluster.redis_url), "domain:eat")
        async with store.redis:
            return await STORED_FIT.get(store, generation)

    def refresh():
        fitted = asyncio.run(read_fit(client.refresh().refresh.generation))
        weights = [c.weight for c in client.list_correlations().correlations if c.target == "eat"]
        return fitted, weights

    with Client(cluster.address) as client:
        rng, ratings = random.Random(0), {}
        # Each user is lenient or strict everywhere, which makes the domains correlate.
        for domain, agreement in {"shop": 0.9, "stay": 0.7, "eat": 1}.items():
            ratings = {
                f"u{user}": {
                    f"{domain}{item}": rng.choice(
                        (4, 5) if (user % 2) == (rng.random() < agreement) else (1, 2)
                    )
                    for item in rng.sample(range(20), 8)
                }
                for user in range(1500)  # enough for one fold: a second would train on the first's ratings
            }
            client.put_ratings(domain, [(u, i, r) for u, rated in ratings.items() for i, r in rated.items()])
        first, eq_3 = refresh()
        # A like stays a like, so the same ratings are hidden and the same lists are right.
        other_stars = {1: 2, 2: 1, 4: 5, 5: 4}
        _, cells = choose_hidden(ratings, elsewhere=16)
        client.put_ratings("eat", [(u, i, other_stars[ratings[u][i]]) for u, i in cells])
        second, other_eq_3 = refresh()

    assert other_eq_3 != eq_3
    np.testing.assert_equal(second.blend.weights, first.blend.weights)
