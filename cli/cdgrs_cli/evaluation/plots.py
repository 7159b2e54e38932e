"""The plots of a report, as figures on an axis."""

import math
from dataclasses import dataclass

from cdgrs_cli.evaluation.glossary import MEASURES
from cdgrs_cli.evaluation.metrics import Estimate
from cdgrs_cli.evaluation.report import Comparison, Report
from cdgrs_cli.evaluation.systems import SYSTEMS
from cdgrs_cli.evaluation.tables import PEOPLE

_MOST_TICK_STEPS = 4
_LEAST_RANGE = 0.004  # Ticks have three decimals.


@dataclass(frozen=True)
class Plot:
    """Series of figures over named steps. With one step, it is drawn as intervals one under another."""

    title: str
    steps: list[str]
    series: dict[str, list[Estimate]]

    @property
    def ticks(self) -> list[float]:
        """Round values, evenly spaced, that take in every figure and interval."""
        values = [
            end for figures in self.series.values() for each in figures for end in each if end is not None
        ]
        least = max(max(values) - min(values), _LEAST_RANGE) / _MOST_TICK_STEPS
        power = 10 ** math.floor(math.log10(least))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
        first = math.floor(min(values) / step)
        return [step * n for n in range(first, max(math.ceil(max(values) / step), first + 1) + 1)]


def plots(report: Report) -> list[Plot]:
    """Return the plots that have something to show. A measure is drawn only with its intervals."""
    drawn = [
        _plot(measure, f": {PEOPLE[kind].lower()}", {kind: comparison})
        for measure in ("ndcg", "rmse")
        for kind, comparison in report.people.items()
    ]
    sizes = " by group size" if len(report.groups) > 1 else f": groups of {''.join(report.groups)}"
    drawn += [_plot(measure, sizes, report.groups) for measure in ("ndcg", "no_hit", "mae", "rmse")]
    rhos = {name: [Estimate(rho) for rho in row.values()] for name, row in report.influence.items()}
    if len(tops := max(map(list, report.influence.values()), key=len, default=[])) > 1:
        drawn.append(Plot("Spearman's ρ of influence, by number of top users", tops, rhos))
    return [plot for plot in drawn if plot.series]


def _plot(measure: str, of_whom: str, comparisons: dict[str, Comparison]) -> Plot:
    label, _, lower_is_better = MEASURES[measure]
    steps = {
        name: of
        for name, of in comparisons.items()
        if measure in of["blend"] and of["blend"][measure].low is not None
    }
    systems = next(iter(steps.values()), {})
    series = {SYSTEMS[system].label: [step[system][measure] for step in steps.values()] for system in systems}
    return Plot(label + of_whom + " (lower is better)" * lower_is_better, list(steps), series)
