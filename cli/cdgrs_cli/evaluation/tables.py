"""A report as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from cdgrs_cli.evaluation.experiment import TOP_USERS
from cdgrs_cli.evaluation.glossary import MEASURES
from cdgrs_cli.evaluation.metrics import Estimate
from cdgrs_cli.evaluation.report import EVERYONE, Comparison, Report
from cdgrs_cli.evaluation.systems import SYSTEMS

PEOPLE = {"warm": "Users with history in the domain", "cold": "Users who are new to the domain"}
_KINDS = {EVERYONE: "all users", "warm": "with history", "cold": "new to domain"}
_COUNTS = {
    "items": "items",
    "train": "training ratings",
    "visits": "training visits",
    "warm": "test, with history",
    "cold": "test, new",
}


@dataclass(frozen=True)
class Cell:
    """A figure, half of its interval's width, and whether it stands out by more than such margins."""

    text: str
    margin: str = ""
    best: bool = False


@dataclass(frozen=True)
class ReportTable:
    """Rows of cells, each under a label."""

    title: str
    columns: list[str]
    rows: dict[str, list[Cell]]


def tables(report: Report) -> Iterator[ReportTable]:
    """Yield every table of the report that has something to show."""
    return (table for table in _tables(report) if table.rows and table.columns)


def _tables(report: Report) -> Iterator[ReportTable]:
    leads = {SYSTEMS[system].label: gains for system, gains in report.leads.items()}
    yield _differences("How far the nDCG of blend is above that of", leads)
    inputs = {name.replace("_", " "): gains for name, gains in report.inputs.items()}
    yield _differences("What each input adds to the nDCG of blend", inputs)
    for kind, comparison in report.people.items():
        measures = [measure for measure in MEASURES if measure != "worst_ndcg"]
        yield _comparison(f"{PEOPLE[kind]} ({report.questions[kind]:,})", comparison, measures)
    for size, comparison in report.groups.items():
        yield _comparison(f"Groups of {size} ({report.questions[size]:,})", comparison, list(MEASURES))
    for name, comparison in report.domains.items():
        yield _comparison(f"Domain {name}", comparison, ["ndcg", "precision", "recall", "f_measure", "mae"])

    names = list(report.correlations)
    yield ReportTable(
        "Correlation between domains (the paper's Eq. 3), in millionths",
        names,
        {
            target: [Cell(f"{row[name] * 1e6:,.0f}" if name in row else "-") for name in names]
            for target, row in report.correlations.items()
        },
    )
    yield ReportTable(
        "Spearman's ρ between influence in one domain and in all (the paper's Eq. 14)",
        [f"top {n}" for n in TOP_USERS],
        {
            name: [Cell(f"{row[str(n)]:.2f}" if str(n) in row else "-") for n in TOP_USERS]
            for name, row in report.influence.items()
        },
    )
    yield _data(report.data)


def _data(data: dict[str, dict[str, Any]]) -> ReportTable:
    counted = [key for key in _COUNTS if any(of[key] for of in data.values())]
    rows = {name: [Cell(f"{of[key]:,}") for key in counted] for name, of in data.items()}
    columns = [_COUNTS[key] for key in counted]
    if any(of["scale"] for of in data.values()):
        columns += ["scale", "liked from"]
        for name, of in data.items():
            stars = ("{:g} to {:g}".format(*of["scale"]), f"{of['liked_from']:g}") if of["scale"] else "--"
            rows[name] += map(Cell, stars)
    return ReportTable("Data", columns, rows)


def _comparison(title: str, comparison: Comparison, measures: list[str]) -> ReportTable:
    """A measure that is 0 for every system is left out."""
    rows = {}
    for measure in measures:
        figures = [of_system[measure] for of_system in comparison.values() if measure in of_system]
        if any(figure.value for figure in figures):
            label, _, lower_is_better = MEASURES[measure]
            leading = leaders(figures, lower_is_better)
            rows[label] = [_cell(figure, figure in leading) for figure in figures]
    return ReportTable(title, [SYSTEMS[system].label for system in comparison], rows)


def leaders(figures: list[Estimate], lower_is_better: bool) -> list[Estimate]:
    """Return the fewest best figures, up to half, that each lead all the rest by more than both margins."""
    if any(figure.low is None for figure in figures):
        return []
    ranked = sorted(figures, key=lambda figure: figure.value, reverse=not lower_is_better)
    for count in range(1, (len(ranked) + 1) // 2 + 1):
        pairs = list(product(ranked[:count], ranked[count:]))
        if pairs and all(
            abs(one.value - other.value) > _margin(one) + _margin(other) for one, other in pairs
        ):
            return ranked[:count]
    return []


def _differences(title: str, rows: dict[str, dict[str, Estimate]]) -> ReportTable:
    """Show the kinds of question that have intervals, and mark the differences whose interval lacks 0."""
    kinds = [kind for kind, gain in next(iter(rows.values()), {}).items() if gain.low is not None]
    if {"warm", "cold"} - set(kinds):  # Then one of them would all but repeat the column of both.
        kinds = [kind for kind in kinds if kind not in PEOPLE]
    return ReportTable(
        title,
        [f"groups of {kind}" if kind.isdigit() else _KINDS[kind] for kind in kinds],
        {
            name: [_cell(of[kind], of[kind].sign != 0, sign="+") for kind in kinds]
            for name, of in rows.items()
        },
    )


def _margin(figure: Estimate) -> float:
    return ((figure.high or 0) - (figure.low or 0)) / 2


def _cell(figure: Estimate, best: bool, sign: str = "") -> Cell:
    margin = "" if figure.low is None else "±" + f"{_margin(figure):.3f}".removeprefix("0")
    return Cell(f"{figure.value:{sign}z.3f}", margin, best)
