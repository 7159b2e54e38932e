"""Ciao and Epinions: ratings in four domains, scored by the data's own score.py."""

import importlib
import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks import bench, csv_files
from benchmarks.accuracy.validation import carve
from benchmarks.peers.pooled import Pooled
from benchmarks.sections import Rows

SYSTEMS = {
    "blend": [],
    "blend-one-domain": ["--target-domain-only"],
    "paper": ["--model", "paper"],
    "paper-one-domain": ["--model", "paper", "--target-domain-only"],
    "popular": ["--model", "popular"],
}
_RANKERS = ("lenskit_knn", "implicit_als", "ease")
PEERS = (*_RANKERS, "surprise_knn", "surprise_baseline", "surprise_svd")


def measure(name: str, options: Namespace) -> Rows:
    """Yield nDCG@10 for each kind of query, and the errors of predictions, for us and the peers."""
    with _data_set(name, options) as (data, scratch):
        if options.systems:
            yield from _ours(options, data, [data / "train.csv"], options.systems)
        for peer in () if options.peers is None else options.peers or PEERS:
            if peer in _RANKERS:
                yield _ranker(options, peer, data, scratch)
            else:
                pairs, output = csv_files.write_test_pairs(data, scratch / "pairs.csv"), scratch / "peer.csv"
                model = ("benchmarks.peers.surprise_models", peer.removeprefix("surprise_"))
                bench.run(sys.executable, "-m", *model, data / "train.csv", pairs, output)
                yield peer, _score(options, "ratings", data, output)


def measure_with_shuffled_domain(name: str, options: Namespace) -> Rows:
    """Add a copy of the first domain whose users and ratings are each shuffled over its rows."""
    with _data_set(name, options) as (data, scratch):
        rows = csv_files.read(data / "train.csv")
        rows = [row for row in rows if row["domain"] == rows[0]["domain"]]
        rng = np.random.default_rng(options.seed)
        users, stars = (rng.permutation([row[column] for row in rows]) for column in ("user_id", "rating"))
        noise = (
            ("shuffled", *each) for each in zip(users, (row["item_id"] for row in rows), stars, strict=True)
        )
        added = csv_files.write(scratch / "shuffled.csv", csv_files.RATING_COLUMNS, noise)
        yield from _ours(options, data, [data / "train.csv", added], ["blend"])


@contextmanager
def _data_set(name: str, options: Namespace) -> Iterator[tuple[Path, Path]]:
    with tempfile.TemporaryDirectory(prefix="cdgrs-benchmark-") as folder:
        data, scratch = options.data_dir / name, Path(folder)
        yield carve(data, scratch / "validation", options.seed) if options.validation else data, scratch


def _ours(options: Namespace, data: Path, training: list[Path], systems: Sequence[str]) -> Rows:
    with bench.start([domain for path in training for domain in csv_files.domains_of(path)]) as ours:
        for path in training:
            ours.cdgrs("import", "ratings", path)
        ours.cdgrs("refresh")
        pairs = csv_files.write_test_pairs(data, ours.folder / "pairs.csv")
        lists, predictions = ours.folder / "lists.csv", ours.folder / "predictions.csv"
        for system in systems:
            ours.cdgrs("recommend", "--queries", data / "queries.csv", *SYSTEMS[system], output=lists)
            ours.cdgrs("predict", pairs, *SYSTEMS[system], output=predictions)
            yield (
                system,
                _score(options, "lists", data, lists) | _score(options, "ratings", data, predictions),
            )


def _ranker(options: Namespace, name: str, data: Path, scratch: Path) -> tuple[str, dict[str, float]]:
    """Take the peer's setting with the best mean nDCG on a split of the training file."""
    peer = importlib.import_module(f"benchmarks.peers.{name}")

    def figures(data: Path, settings: dict[str, float]) -> dict[str, float]:
        pooled = Pooled(data / "train.csv")
        scorer = peer.fit(pooled, **settings)
        rows = (
            (query["query_id"], rank, item)
            for query in csv_files.read(data / "queries.csv")
            for rank, item in enumerate(
                pooled.recommend(scorer, query["domain"], query["member_ids"].split("|")), 1
            )
        )
        lists = csv_files.write(scratch / "peer.csv", ("query_id", "rank", "item_id"), rows)
        return _score(options, "lists", data, lists)

    best = peer.SETTINGS[0]
    if len(peer.SETTINGS) > 1:
        tuning = carve(data, scratch / "tuning", options.seed)
        best = max(peer.SETTINGS, key=lambda settings: fmean(figures(tuning, settings).values()))
    return f"{name} ({', '.join(f'{key} {value}' for key, value in best.items())})", figures(data, best)


def _score(options: Namespace, kind: str, data: Path, answers: Path) -> dict[str, float]:
    scorer = options.data_dir.absolute().parent / "score.py"
    return json.loads(bench.run(sys.executable, scorer, kind, data, answers))
