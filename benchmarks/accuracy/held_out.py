"""Whole data sets with held-out ratings: CDGRS with default settings, and its peers."""

import sys
from argparse import Namespace

import numpy as np

from benchmarks import bench, csv_files
from benchmarks.accuracy import ours
from benchmarks.accuracy.data_sets import DataSet, Figures, open_data_set, ratios
from benchmarks.accuracy.rankers import RANKERS, measure_ranker
from benchmarks.sections import Rows

PEERS = (*RANKERS, "surprise_knn", "surprise_baseline", "surprise_svd")
_SHUFFLED = "shuffled"


def measure(name: str, options: Namespace) -> Rows:
    """Yield nDCG@10 for each kind of query, regret, and the errors of predictions, for us and the peers."""
    with open_data_set(name, options) as data:
        if options.systems:
            with ours.start(data) as cluster:
                ours.train(cluster, data.train)
                for system in options.systems:
                    yield system, _figures(cluster, data, system)
        for peer in () if options.peers is None else options.peers or PEERS:
            if peer in RANKERS:
                yield from measure_ranker(peer, data, options.seed)
            elif data.has_stars:
                yield peer, _surprise(peer.removeprefix("surprise_"), data)


def measure_with_declared_trust(name: str, options: Namespace) -> Rows:
    """Import who trusts whom too, and compare the defaults with `ignore_influence`."""
    with open_data_set(name, options) as data, ours.start(data) as cluster:
        ours.train(cluster, data.train, trust=data.source / "declared_trust.csv")
        trusting, ignoring = (_figures(cluster, data, system) for system in ("blend", "blend-no-influence"))
        yield "blend", trusting
        yield "blend-no-influence", ignoring
        yield "blend / blend-no-influence", ratios(trusting, ignoring)


def measure_with_shuffled_domain(name: str, options: Namespace) -> Rows:
    """Add a copy of the first domain whose users and ratings are each shuffled over its rows."""
    with open_data_set(name, options) as data, ours.start(data, [_SHUFFLED]) as cluster:
        rows = [row for row in data.ratings if row["domain"] == data.ratings[0]["domain"]]
        rng = np.random.default_rng(options.seed)
        users, stars = (rng.permutation([row[column] for row in rows]) for column in ("user_id", "rating"))
        noise = (
            (_SHUFFLED, *each) for each in zip(users, (row["item_id"] for row in rows), stars, strict=True)
        )
        added = csv_files.write(data.scratch / "shuffled.csv", csv_files.RATING_COLUMNS, noise)
        ours.train(cluster, data.train, added)
        yield "blend", _figures(cluster, data, "blend")


def _figures(cluster: bench.Bench, data: DataSet, system: str) -> Figures:
    return ours.list_figures(cluster, data, system) | ours.prediction_figures(cluster, data, system)


def _surprise(model: str, data: DataSet) -> Figures:
    pairs = csv_files.write_test_pairs(data.folder, data.scratch / "pairs.csv")
    output = data.scratch / "peer.csv"
    bench.run(sys.executable, "-m", "benchmarks.peers.surprise_models", model, data.train, pairs, output)
    return data.score_predictions(output)
