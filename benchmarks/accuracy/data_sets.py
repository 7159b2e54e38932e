"""The data sets that score.py judges: training ratings, held-out ratings and queries."""

import json
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks import bench, csv_files
from benchmarks.accuracy.validation import carve

NAMES = ("phoenix", "tokyo", "movielens-split", "ciao", "epinions")
KINDS = ("warm", "cold", "group")
"""Of a list's figures, these are nDCG@10 for a kind of query. The other is regret."""

Figures = dict[str, float]


class Query(NamedTuple):
    query_id: str
    domain: str
    members: list[str]


@dataclass(frozen=True)
class DataSet:
    """`folder` has the ratings and queries. Items and declared trust are those of `source`, if it has any."""

    source: Path
    folder: Path
    scratch: Path

    @property
    def train(self) -> Path:
        return self.folder / "train.csv"

    @property
    def items(self) -> Path | None:
        return next(self.source.glob("items.csv"), None)

    @property
    def trust(self) -> Path | None:
        return next(self.source.glob("declared_trust.csv"), None)

    @cached_property
    def ratings(self) -> list[csv_files.Row]:
        return csv_files.read(self.train)

    @cached_property
    def domains(self) -> list[str]:
        return sorted({row["domain"] for row in self.ratings})

    @cached_property
    def has_stars(self) -> bool:
        """Say whether ratings differ. Among check-ins, which are all alike, there is nothing to predict."""
        return len({float(row["rating"]) for row in self.ratings}) > 1

    @cached_property
    def queries(self) -> list[Query]:
        rows = csv_files.read(self.folder / "queries.csv")
        return [Query(row["query_id"], row["domain"], row["member_ids"].split("|")) for row in rows]

    def carved(self, seed: int) -> "DataSet":
        """Return a data set that is made from the training file alone."""
        return replace(self, folder=carve(self.folder, Path(tempfile.mkdtemp(dir=self.scratch)), seed))

    def score_lists(self, lists: Iterable[Sequence[str]]) -> Figures:
        """Score one list of items for each query."""
        rows = (
            (query.query_id, rank, item)
            for query, items in zip(self.queries, lists, strict=True)
            for rank, item in enumerate(items, 1)
        )
        answers = csv_files.write(self.scratch / "lists.csv", ("query_id", "rank", "item_id"), rows)
        figures = self._score("lists", self.folder, answers)
        return {name: figure for name, figure in figures.items() if name in KINDS or self.has_stars}

    def score_predictions(self, predictions: Path) -> Figures:
        if csv_files.read(self.folder / "test_cold.csv"):
            return self._score("ratings", self.folder, predictions)
        # The scorer fails on an empty test file, so the warm one stands in for it.
        for name in ("test_warm.csv", "test_cold.csv"):
            shutil.copyfile(self.folder / "test_warm.csv", self.scratch / name)
        figures = self._score("ratings", self.scratch, predictions)
        return {name: figure for name, figure in figures.items() if name.startswith("warm")}

    def _score(self, kind: str, folder: Path, answers: Path) -> Figures:
        scorer = self.source.absolute().parents[1] / "score.py"
        return json.loads(bench.run(sys.executable, scorer, kind, folder, answers))


@contextmanager
def open_data_set(name: str, options: Namespace) -> Iterator[DataSet]:
    with tempfile.TemporaryDirectory(prefix="cdgrs-benchmark-") as scratch:
        data = DataSet(options.data_dir / name, options.data_dir / name, Path(scratch))
        yield data.carved(options.seed) if options.validation else data


def ratios(figures: Figures, reference: Figures) -> Figures:
    """Return each nDCG as a multiple of the reference's."""
    return {kind: figures[kind] / reference[kind] for kind in KINDS if reference.get(kind)}
