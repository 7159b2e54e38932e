"""What the names in a report mean."""

from typing import NamedTuple

from cdgrs_cli.evaluation.metrics import FEWEST_ANSWERS
from cdgrs_cli.evaluation.report import Report
from cdgrs_cli.evaluation.systems import SYSTEMS


class Measure(NamedTuple):
    label: str
    meaning: str
    lower_is_better: bool = False


YARDSTICK = "nDCG, from 0 to 1, says how near the top of a list people's held-out favourites come."

MEASURES = {
    "ndcg": Measure("nDCG", "How near the top of the list the hits are: 1 is the best possible, 0 is no hit"),
    "precision": Measure("precision", "The share of a list that is hits"),
    "recall": Measure("recall", "The share of a person's held-out favourites that are in the list"),
    "f_measure": Measure("F-measure", "The harmonic mean of precision and recall"),
    "worst_ndcg": Measure("worst nDCG", "The nDCG of a group's worst-off member"),
    "no_hit": Measure("no hit", "The share of people for whom the list has no hit", True),
    "coverage": Measure("coverage", "The share of items that are in some list; it has no interval"),
    "mae": Measure("MAE", "The mean error of a predicted rating, in stars", True),
    "rmse": Measure("RMSE", "Like MAE, with large errors counting for more", True),
}


def method(report: Report) -> list[str]:
    """Return how the figures were made, and how to read them."""
    protocol = report.protocol
    which = "the latest ones" if protocol.by_time else "at random"
    return [
        f"{100 * protocol.test_share:g}% of the ratings, or of first visits where nothing is rated, were "
        f"held out, {which}, with seed {protocol.seed}. A favourite is such a visit, or a rating in the top "
        f"quarter of the scale. Lists have {protocol.list_length} items from the whole catalogue, and a hit "
        "is a held-out favourite among them. People rate few of the places that they would like, so all "
        "figures are low: compare the models, not data sets.",
        f"± is half of a 95% bootstrap interval, which needs {FEWEST_ANSWERS} answers. Figures in bold lead "
        "the rest of their row by more than both margins. Signed differences compare lists for the same "
        "people, which is more exact: one whose interval leaves out 0 is in bold, and is called clear.",
    ]


def terms(report: Report) -> dict[str, str]:
    """Return the meaning of each system and measure that a report shows."""
    comparisons = [*report.people.values(), *report.groups.values()]
    meanings = {SYSTEMS[system].label: SYSTEMS[system].meaning for of in comparisons for system in of}
    measured = {name for of in comparisons for name in of["blend"]} - (
        set() if report.groups else {"worst_ndcg"}
    )
    for name, (label, meaning, lower_is_better) in MEASURES.items():
        if name in measured:
            meanings[label] = meaning + ". Lower is better" * lower_is_better
    if report.correlations:
        meanings["correlation"] = (
            "How much the paper model lets a column's domain count for a row's. Only ratios matter"
        )
    if report.influence:
        meanings["Spearman's ρ"] = (
            "Whether a domain's most influential users keep their order when all domains count: 1 if they do"
        )
    return meanings
