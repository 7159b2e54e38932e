"""A report as tables of text, for the terminal and the page alike."""

from collections.abc import Iterator
from dataclasses import dataclass

from cdgrs_cli.evaluation.experiment import TOP_USERS
from cdgrs_cli.evaluation.metrics import Estimate
from cdgrs_cli.evaluation.report import Comparison, Report
from cdgrs_cli.evaluation.systems import SYSTEMS

MEASURES = {
    "ndcg": "nDCG",
    "precision": "precision",
    "recall": "recall",
    "f_measure": "F-measure",
    "worst_ndcg": "worst nDCG",
    "no_hit": "no hit",
    "coverage": "coverage",
    "mae": "MAE",
    "rmse": "RMSE",
}
_LOWER_IS_BETTER = {"no_hit", "mae", "rmse"}
PEOPLE = {"warm": "Users with history in the domain", "cold": "Users who are new to the domain"}
_COUNTS = {
    "items": "items",
    "train": "training ratings",
    "visits": "training visits",
    "warm": "warm test",
    "cold": "cold test",
}


@dataclass(frozen=True)
class Cell:
    """A figure, half of its interval's width, and whether it stands out, as the best of its row does."""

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
    """Yield every table of the report."""
    counts = {name: [Cell(f"{of[key]:,}") for key in _COUNTS] for name, of in report.data.items()}
    for name, of in report.data.items():
        stars = ("{:g} to {:g}".format(*of["scale"]), f"{of['liked_from']:g}") if of["scale"] else ("-", "-")
        counts[name] += map(Cell, stars)
    yield ReportTable("Data", [*_COUNTS.values(), "scale", "liked from"], counts)

    for kind, comparison in report.people.items():
        measures = [measure for measure in MEASURES if measure != "worst_ndcg"]
        yield _comparison(f"{PEOPLE[kind]} ({report.questions[kind]:,})", comparison, measures)
    for size, comparison in report.groups.items():
        yield _comparison(f"Groups of {size} ({report.questions[size]:,})", comparison, list(MEASURES))
    if any(report.inputs.values()):
        yield _inputs(report.inputs)
    if len(report.domains) > 1:
        for name, comparison in report.domains.items():
            yield _comparison(
                f"Domain {name}", comparison, ["ndcg", "precision", "recall", "f_measure", "mae"]
            )

    names = list(report.correlations)
    yield ReportTable(
        "Correlation between domains (Eq. 3), in millionths",
        names,
        {
            target: [Cell(f"{row[name] * 1e6:,.0f}" if name in row else "-") for name in names]
            for target, row in report.correlations.items()
        },
    )
    yield ReportTable(
        "Spearman's ρ between the influence rankings of GRS and CDGRS (Eq. 14)",
        [f"top {n}" for n in TOP_USERS],
        {
            name: [Cell(f"{row[str(n)]:.2f}" if str(n) in row else "-") for n in TOP_USERS]
            for name, row in report.influence.items()
        },
    )


def _comparison(title: str, comparison: Comparison, measures: list[str]) -> ReportTable:
    rows = {}
    for measure in measures:
        figures = [of_system[measure] for of_system in comparison.values() if measure in of_system]
        if figures:
            best = (min if measure in _LOWER_IS_BETTER else max)(figure.value for figure in figures)
            rows[MEASURES[measure]] = [_cell(figure, figure.value == best) for figure in figures]
    return ReportTable(title, [SYSTEMS[system].label for system in comparison], rows)


def _inputs(inputs: dict[str, dict[str, Estimate]]) -> ReportTable:
    """Mark the gains whose whole interval is above 0."""
    kinds = next(iter(inputs.values()))
    return ReportTable(
        "What each input adds to the nDCG of blend",
        [f"groups of {kind}" if kind.isdigit() else kind for kind in kinds],
        {
            name.replace("_", " "): [_cell(gain, (gain.low or 0) > 0, sign="+") for gain in gains.values()]
            for name, gains in inputs.items()
        },
    )


def _cell(figure: Estimate, best: bool, sign: str = "") -> Cell:
    margin = ""
    if figure.low is not None and figure.high is not None:
        margin = "±" + f"{(figure.high - figure.low) / 2:.3f}".removeprefix("0")
    return Cell(f"{figure.value:{sign}.3f}", margin, best)
