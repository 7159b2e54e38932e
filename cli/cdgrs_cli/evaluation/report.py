"""The figures of an evaluation."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cdgrs_cli.evaluation.metrics import Estimate, MeasureSums, estimates, ndcg_gain
from cdgrs_cli.evaluation.systems import Outcome

Comparison = dict[str, dict[str, Estimate]]
"""By system, then by measure."""

EVERYONE = "everyone"
"""Warm and cold users together, as a kind of question."""


@dataclass(frozen=True)
class Protocol:
    """How an evaluation is run."""

    by_time: bool
    test_share: float
    cold_share: float
    sample: int
    list_length: int
    seed: int


@dataclass(frozen=True)
class Report:
    """Everything that was measured. A comparison without a question to rest on is left out."""

    protocol: Protocol
    data: dict[str, dict[str, Any]]  # By domain: its scale and counts.
    questions: dict[str, int]  # By kind.
    lists: dict[str, int]  # By kind: the questions whose list can have a hit.
    people: dict[str, Comparison]  # Warm and cold users.
    domains: dict[str, Comparison]  # Warm and cold users together, by domain.
    groups: dict[str, Comparison]  # By size.
    leads: dict[str, dict[str, Estimate]]  # How far blend's nDCG is above each system's, by kind.
    inputs: dict[str, dict[str, Estimate]]  # What each adds to blend's nDCG, by kind of question.
    correlations: dict[str, dict[str, float]]  # Eq. 3, by target and source.
    influence: dict[str, dict[str, float]]  # Eq. 14, by domain and number of users.

    def to_json(self) -> str:
        fields = asdict(self)
        for section in ("people", "domains", "groups"):
            for comparison in fields[section].values():
                for system, figures in comparison.items():
                    comparison[system] = {name: figure._asdict() for name, figure in figures.items()}
        for section in ("leads", "inputs"):
            for name, gains in fields[section].items():
                fields[section][name] = {kind: gain._asdict() for kind, gain in gains.items()}
        return json.dumps(fields, indent=2, allow_nan=False)


def compare(
    outcomes: dict[str, list[Outcome]],
    heading: Callable[[Outcome], str | None],
    catalogues: dict[str, int],
    seed: int,
) -> dict[str, Comparison]:
    """Compare the systems under each heading, leaving out outcomes that have none.

    Every system gets the same resamples. Coverage is the share of the asked domains' items that are
    in some list. It has no interval: a resample repeats lists, and so always covers less.
    """
    comparisons: dict[str, Comparison] = defaultdict(dict)
    for system, of_system in outcomes.items():
        parts = defaultdict(list)
        for outcome in of_system:
            if (name := heading(outcome)) is not None:
                parts[name].append(outcome)
        for name, part in parts.items():
            listed = {(outcome.domain, item) for outcome in part for item in outcome.items}
            catalogue = sum(catalogues[domain] for domain in {outcome.domain for outcome in part})
            figures = estimates([outcome.tally for outcome in part], np.random.default_rng(seed))
            comparisons[name][system] = figures | {"coverage": Estimate(len(listed) / max(catalogue, 1))}
    return dict(comparisons)


def gains_by_kind(outcomes: list[Outcome], others: list[Outcome], seed: int) -> dict[str, Estimate]:
    """Return the gain in nDCG over other outcomes of the same questions, for each kind that has a list."""
    theirs = lists_by_kind(others)
    return {
        kind: ndcg_gain(ours, theirs[kind], np.random.default_rng(seed))
        for kind, ours in lists_by_kind(outcomes).items()
    }


def lists_by_kind(outcomes: list[Outcome]) -> dict[str, list[MeasureSums]]:
    """Return the tallies of the lists that can have a hit. A single user's is under EVERYONE as well."""
    tallies = defaultdict(list)
    for outcome in outcomes:
        if outcome.tally.lists:
            for kind in [outcome.kind] if outcome.kind.isdigit() else [EVERYONE, outcome.kind]:
                tallies[kind].append(outcome.tally)
    return dict(sorted(tallies.items(), key=lambda entry: int(entry[0]) if entry[0].isdigit() else 0))
