"""A young app: `blend` against `popular`, when both know only a random share of the training ratings."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import compress, pairwise
from statistics import fmean

import numpy as np

from benchmarks import csv_files
from benchmarks.accuracy import ours
from benchmarks.accuracy.data_sets import DataSet, Figures, Query, open_data_set, ratios
from benchmarks.sections import Rows

PERCENTAGES = (2, 5, 15, 50)
DRAWS = 3
_SYSTEMS = ("blend", "popular")


def measure(options: Namespace) -> Rows:
    """Yield each system's figures as a mean over the draws, and the ratio of those means."""
    percentages = sorted(set(options.shares))
    for name in options.sets:
        drawn = defaultdict(list)
        with open_data_set(name, options) as data:
            for draw in range(options.draws):
                for key, figures in _grow(data, percentages, np.random.default_rng([options.seed, draw])):
                    drawn[key].append(figures)
        for percentage in percentages:
            blend, popular = (_mean(drawn[percentage, system]) for system in _SYSTEMS)
            yield f"{name} {percentage:g}% blend", blend
            yield f"{name} {percentage:g}% popular", popular
            yield f"{name} {percentage:g}% blend / popular", ratios(blend, popular)


def _grow(
    data: DataSet, percentages: Sequence[float], rng: np.random.Generator
) -> Iterator[tuple[tuple[float, str], Figures]]:
    """Let one cluster grow through the shares, so that each holds the one before it."""
    lots = 100 * rng.random(len(data.ratings))
    with ours.start(data) as cluster:
        for former, percentage in pairwise([0, *percentages]):
            added = compress(data.ratings, (former <= lots) & (lots < percentage))
            rows = ([row[column] for column in csv_files.RATING_COLUMNS] for row in added)
            ours.train(cluster, csv_files.write(data.scratch / "added.csv", csv_files.RATING_COLUMNS, rows))
            withheld = _withheld(data, lots >= percentage)
            for system in _SYSTEMS:
                yield (percentage, system), ours.list_figures(cluster, data, system, withheld)


def _withheld(data: DataSet, is_withheld: np.ndarray) -> Callable[[Query], list[str]]:
    """Return what to exclude from a query: the items of its members' training ratings that were not drawn.

    The scorer strikes those from a list, which would then be short of ten.
    """
    items = defaultdict(list)
    for row in compress(data.ratings, is_withheld):
        items[row["domain"], row["user_id"]].append(row["item_id"])
    return lambda query: sorted({item for member in query.members for item in items[query.domain, member]})


def _mean(draws: list[Figures]) -> Figures:
    return {name: fmean(figures[name] for figures in draws) for name in draws[0]}
