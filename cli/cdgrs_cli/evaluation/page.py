"""A report as one HTML page that loads nothing."""

from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from cdgrs_cli.evaluation.metrics import Estimate
from cdgrs_cli.evaluation.report import Comparison, Report
from cdgrs_cli.evaluation.systems import SYSTEMS
from cdgrs_cli.evaluation.tables import MEASURES, PEOPLE, tables


@dataclass(frozen=True)
class Plot:
    """Series of figures over named steps. With one step, it is drawn as intervals side by side."""

    title: str
    steps: list[str]
    series: dict[str, list[Estimate]]

    @property
    def ticks(self) -> list[float]:
        """Five evenly spaced values, from just under the lowest figure to just over the highest."""
        values = [
            end for figures in self.series.values() for each in figures for end in each if end is not None
        ]
        margin = (max(values) - min(values)) / 20 or 0.01
        low, high = min(values) - margin, max(values) + margin
        low = max(low, 0) if min(values) >= 0 else low
        return [low + (high - low) * step / 4 for step in range(5)]


def render_page(report: Report, source: str) -> str:
    """Return the page. `source` names the file of ratings, or else of visits."""
    plots = [
        _plot(f"{MEASURES[measure]}: {PEOPLE[kind].lower()}", {kind: comparison}, measure)
        for measure in ("ndcg", "rmse")
        for kind, comparison in report.people.items()
    ]
    plots += [
        _plot(f"{MEASURES[measure]} by group size", report.groups, measure)
        for measure in ("ndcg", "no_hit", "mae", "rmse")
    ]
    rhos = {name: [Estimate(rho) for rho in row.values()] for name, row in report.influence.items() if row}
    tops = max((list(row) for row in report.influence.values()), key=len)
    plots.append(Plot("Spearman's ρ of influence, by number of top users", tops, rhos))
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    return templates.get_template("page.html").render(
        source=source,
        protocol=report.protocol,
        plots=[plot for plot in plots if plot.series],
        tables=tables(report),
    )


def _plot(title: str, steps: dict[str, Comparison], measure: str) -> Plot:
    series = {
        system.label: [step[name][measure] for step in steps.values() if measure in step[name]]
        for name, system in SYSTEMS.items()
    }
    return Plot(title, list(steps), {label: figures for label, figures in series.items() if figures})
