"""Which figures of a report its files can support. The others are in the JSON alone."""

from dataclasses import replace

from cdgrs_cli.evaluation.metrics import FEWEST_ANSWERS
from cdgrs_cli.evaluation.report import Comparison, Report
from cdgrs_cli.evaluation.systems import SYSTEMS


def supported(report: Report) -> tuple[Report, list[str]]:
    """Return the part of a report that is worth showing, and what is left out of it and why."""
    rated = [name for name, of in report.data.items() if of["scale"]]
    systems = [
        name
        for name, system in SYSTEMS.items()
        if (len(report.data) > 1 or not system.target_domain_only) and (rated or system.model != "paper")
    ]

    def narrowed(comparisons: dict[str, Comparison]) -> dict[str, Comparison]:
        return {name: {system: of[system] for system in systems} for name, of in comparisons.items()}

    groups, domains = _with_intervals(report.groups), _with_intervals(report.domains)
    related = any(
        value for target, row in report.correlations.items() for s, value in row.items() if s != target
    )
    shown = replace(
        report,
        people=narrowed(report.people),
        groups=narrowed(groups),
        domains=narrowed(domains) if len(report.domains) > 1 else {},
        leads={system: leads for system, leads in report.leads.items() if system in systems},
        correlations=report.correlations if related else {},
        influence={name: row for name, row in report.influence.items() if related and row and name in rated},
    )
    too_few = [f"groups of {size}" for size in report.groups if size not in groups]
    too_few += [
        f"domain {name}" for name in report.domains if name not in domains and len(report.domains) > 1
    ]
    gaps = {
        "Comparisons between domains: there is only one.": len(report.data) == 1,
        "Correlation and influence across domains: no two share rating users.": len(rated) > 1
        and not related,
        "The paper model, MAE and RMSE: nothing is rated.": not rated,
        "Users who are new to a domain: none with data elsewhere were held out.": "cold" not in report.people,
        "Groups: too few people have a held-out favourite.": not report.groups,
        f"Tables with under {FEWEST_ANSWERS} lists to judge: {', '.join(too_few)}.": bool(too_few),
    }
    return shown, [gap for gap, holds in gaps.items() if holds]


def _with_intervals(comparisons: dict[str, Comparison]) -> dict[str, Comparison]:
    return {
        name: of
        for name, of in comparisons.items()
        if "ndcg" in of["blend"] and of["blend"]["ndcg"].low is not None
    }
