"""The benchmarks' own plain CSV files."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

Row = dict[str, str]
RATING_COLUMNS = ("domain", "user_id", "item_id", "rating")


def read(*paths: Path) -> list[Row]:
    rows: list[Row] = []
    for path in paths:
        with path.open(newline="", encoding="utf-8") as file:
            rows += csv.DictReader(file)
    return rows


def write(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)
    return path


def domains_of(ratings: Path) -> list[str]:
    return sorted({row["domain"] for row in read(ratings)})


def write_test_pairs(data: Path, path: Path) -> Path:
    """Write the pairs of both of a data set's test files, without their ratings."""
    rows = read(data / "test_warm.csv", data / "test_cold.csv")
    return write(path, RATING_COLUMNS[:3], ([row[name] for name in RATING_COLUMNS[:3]] for row in rows))
