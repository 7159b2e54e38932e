"""An evaluation from start to end."""

import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cdgrs.client import Client
from cdgrs.errors import invalid
from cdgrs_cli.cluster import LocalCluster
from cdgrs_cli.evaluation.metrics import spearman
from cdgrs_cli.evaluation.questions import EvaluationQuery, draw_questions
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.report import Protocol, Report, compare
from cdgrs_cli.evaluation.split import Split, split_ratings
from cdgrs_cli.evaluation.systems import SYSTEMS, Outcome, ask

TOP_USERS = (5, 11, 16, 24)
_QUESTIONS_PER_CALL = 50  # Few, so that the predictions for groups of 24 fit one call.
_CALLS_AT_ONCE = 2

Progress = Callable[[str, float], None]
"""Hears what is being done, and the share of the questions that are answered."""


def run_experiment(
    domains: dict[str, DomainRatings],
    scales: dict[str, tuple[float, float]],
    protocol: Protocol,
    progress: Progress,
) -> Report:
    """Split the ratings, train a throw-away cluster on one part, and test every system on the other."""
    if not domains:
        raise invalid("ratings", "the file has none")
    rng = np.random.default_rng(protocol.seed)
    splits = split_ratings(domains, protocol.test_share, protocol.cold_share, protocol.by_time, rng)
    liked = {name: low + 0.75 * (high - low) for name, (low, high) in scales.items()}
    sample = -(-protocol.sample // len(splits))
    questions = {name: draw_questions(split, liked[name], sample, rng) for name, split in splits.items()}
    kinds = Counter(question.kind for asked in questions.values() for question in asked)
    if not kinds:
        raise invalid("ratings", "too few to evaluate: nobody has both a training rating and a held-out one")

    progress("Starting a cluster", 0)
    with (
        tempfile.TemporaryDirectory(prefix="cdgrs-evaluate-") as folder,
        LocalCluster(
            folder,
            list(splits),
            scales={name: f"{low}:{high}" for name, (low, high) in scales.items()},
            env={"CDGRS_AUTO_REFRESH": "false"},
        ) as cluster,
        Client(cluster.address, key="", tls_authority="") as client,
    ):
        _train(client, splits, progress)
        outcomes = _test(client, questions, protocol.list_length, progress)
        correlations: dict[str, dict[str, float]] = {name: {} for name in splits}
        for pair in client.list_correlations().correlations:
            correlations[pair.target][pair.source] = pair.correlation
        influence = {name: _influence_agreement(client, name) for name in splits}

    catalogues = {name: len(set(split.train.items)) for name, split in splits.items()}
    data = {
        name: {"scale": scales[name], "liked_from": liked[name], "items": catalogues[name]}
        | {"train": len(split.train), "warm": len(split.warm), "cold": len(split.cold)}
        for name, split in splits.items()
    }
    people, by_domain, groups = (
        compare(outcomes, heading, catalogues, protocol.seed)
        for heading in (
            lambda outcome: None if outcome.kind.isdigit() else outcome.kind,
            lambda outcome: None if outcome.kind.isdigit() else outcome.domain,
            lambda outcome: outcome.kind if outcome.kind.isdigit() else None,
        )
    )
    return Report(protocol, data, dict(kinds), people, by_domain, groups, correlations, influence)


def _train(client: Client, splits: dict[str, Split], progress: Progress) -> None:
    progress("Importing", 0)
    for name, split in splits.items():
        list(client.import_ratings(name, split.train.batches()))
    progress("Refreshing", 0)
    client.refresh()


def _test(
    client: Client, questions: dict[str, list[EvaluationQuery]], length: int, progress: Progress
) -> dict[str, list[Outcome]]:
    calls = [
        (system, domain, asked[start : start + _QUESTIONS_PER_CALL])
        for domain, asked in questions.items()
        for start in range(0, len(asked), _QUESTIONS_PER_CALL)
        for system in SYSTEMS
    ]
    outcomes: dict[str, list[Outcome]] = {system: [] for system in SYSTEMS}
    with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
        results = pool.map(lambda call: ask(client, SYSTEMS[call[0]], call[1], call[2], length), calls)
        for done, result in enumerate(results):
            outcomes[calls[done][0]] += result
            progress("Asking", (done + 1) / len(calls))
    return outcomes


def _influence_agreement(client: Client, domain: str) -> dict[str, float]:
    """Return Eq. 14 between how GRS and CDGRS order the users whom GRS finds most influential."""

    def ranking(size: int, domain: str = "", user_ids: list[str] | None = None) -> list[str]:
        users = client.list_influential_users(domain=domain, user_ids=user_ids or (), page_size=size).users
        return [user.user_id for user in users]

    top = ranking(max(TOP_USERS), domain)
    return {str(n): spearman(top[:n], ranking(n, user_ids=top[:n])) for n in TOP_USERS if n <= len(top)}
