"""A data set of the form that score.py judges, made from another's training file alone."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import csv_files
from cdgrs.client import RatingColumns
from cdgrs_cli.evaluation.questions import draw_questions
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.split import Split, split_ratings

_TEST_SHARE, _COLD_SHARE = 0.2, 0.2
_USERS, _GROUPS = 2_000, 600


def carve(data: Path, folder: Path, seed: int) -> Path:
    """Write train.csv, test_warm.csv, test_cold.csv and queries.csv into `folder`, and return it."""
    columns: dict[str, RatingColumns] = defaultdict(RatingColumns)
    for row in csv_files.read(data / "train.csv"):
        columns[row["domain"]].user_ids.append(row["user_id"])
        columns[row["domain"]].item_ids.append(row["item_id"])
        columns[row["domain"]].ratings.append(float(row["rating"]))
    rng = np.random.default_rng(seed)
    domains = {name: DomainRatings.of([batch]) for name, batch in columns.items()}
    splits = split_ratings(domains, _TEST_SHARE, _COLD_SHARE, False, rng)

    folder.mkdir(exist_ok=True)
    for file, part in (("train.csv", "train"), ("test_warm.csv", "warm"), ("test_cold.csv", "cold")):
        parts = {name: getattr(split, part) for name, split in splits.items()}
        rows = (
            (name, *row)
            for name, of in parts.items()
            for row in zip(of.users, of.items, of.values, strict=True)
        )
        csv_files.write(folder / file, csv_files.RATING_COLUMNS, rows)
    queries = (
        (kind, name, "|".join(members))
        for name, split in splits.items()
        for kind, members in _queries(split, rng)
    )
    header = ("query_id", "kind", "domain", "member_ids")
    csv_files.write(folder / "queries.csv", header, ((f"q{n}", *query) for n, query in enumerate(queries)))
    return folder


def _queries(split: Split, rng: np.random.Generator) -> Iterator[tuple[str, list[str]]]:
    """Yield warm users, cold users, and groups of three warm members and a cold one, or else a fourth.

    Cold users have three or more held-out ratings. That leaves out most of those whom the random
    fifth made cold by taking their only rating.
    """
    questions = [question for question in draw_questions(split, 4, _USERS, rng) if all(question.relevant)]
    warm = [question.members[0] for question in questions if question.kind == "warm"]
    cold = [q.members[0] for q in questions if q.kind == "cold" and len(q.ratings) >= 3]
    yield from (("warm", [user]) for user in warm)
    yield from (("cold", [user]) for user in cold)
    for _ in range(_GROUPS):
        members = rng.choice(warm, 3 if cold else 4, replace=False).tolist()
        yield "group", [*members, rng.choice(cold)] if cold else members
