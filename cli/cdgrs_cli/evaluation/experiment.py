"""An evaluation from start to end."""

from collections import Counter
from collections.abc import Callable, Collection, Sized
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from cdgrs.client import Client
from cdgrs.errors import invalid
from cdgrs_cli.evaluation.metrics import spearman
from cdgrs_cli.evaluation.questions import EvaluationQuery, draw_questions
from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.report import Protocol, Report, compare, gains_by_kind, lists_by_kind
from cdgrs_cli.evaluation.side_data import SideData
from cdgrs_cli.evaluation.split import Split, split_ratings
from cdgrs_cli.evaluation.systems import SYSTEMS, Outcome, ask
from cdgrs_cli.evaluation.training import Training, trained_cluster
from cdgrs_cli.evaluation.visits import VISITED_SCALE

TOP_USERS = (5, 11, 16, 24)
_QUESTIONS_PER_CALL = 50  # Few, so that the predictions for groups of 24 fit one call.
_CALLS_AT_ONCE = 2
_LIKED = 0.75  # of the scale. It is the yardstick's own, so that no model can move it.

Progress = Callable[[str, float], None]
"""Hears what is being done, and the share of the questions that are answered."""


def run_experiment(
    domains: dict[str, DomainRatings],
    scales: dict[str, tuple[float, float]],
    side: SideData,
    protocol: Protocol,
    progress: Progress,
) -> Report:
    """Split the data, train a throw-away cluster on one part, and test every system on the other.

    Then, for each input beside ratings, test `blend` in a cluster that has learnt from all but that.
    """
    if not domains and not side.visits:
        raise invalid("FILE", "there are no ratings or visits")
    rng = np.random.default_rng(protocol.seed)
    splits = split_ratings(domains, protocol.test_share, protocol.cold_share, protocol.by_time, rng, side)
    scales = {name: scales.get(name, VISITED_SCALE) for name in splits}
    liked = {name: low + _LIKED * (high - low) for name, (low, high) in scales.items()}
    sample = -(-protocol.sample // len(splits))
    questions = {name: draw_questions(split, liked[name], sample, rng) for name, split in splits.items()}
    kinds = Counter(question.kind for asked in questions.values() for question in asked)
    if not kinds:
        raise invalid(
            "ratings" if domains else "visits", "too few to evaluate: nobody is in both training and test"
        )

    visits = {name: split.visits for name, split in splits.items()}
    ratings = {name: split.train for name, split in splits.items()}
    training = Training(scales, ratings, replace(side, visits=visits))
    progress("Training", 0)
    with trained_cluster(training) as client:
        outcomes = _test(client, SYSTEMS, questions, protocol.list_length, partial(progress, "Asking"))
        correlations: dict[str, dict[str, float]] = {name: {} for name in splits}
        for pair in client.list_correlations().correlations:
            correlations[pair.target][pair.source] = pair.correlation
        influence = {name: _influence_agreement(client, name) for name in splits}
    inputs = {}
    for name, rest in training.each_input_left_out():
        step = partial(progress, f"Without {name.replace('_', ' ')}")
        step(0)
        with trained_cluster(rest) as client:
            without = _test(client, ["blend"], questions, protocol.list_length, step)
        inputs[name] = gains_by_kind(outcomes["blend"], without["blend"], protocol.seed)

    catalogues = {name: len(split.catalogue) for name, split in splits.items()}
    data = {name: _describe(split, scales[name], liked[name]) for name, split in splits.items()}
    people, by_domain, groups = (
        compare(outcomes, heading, catalogues, protocol.seed)
        for heading in (
            lambda outcome: None if outcome.kind.isdigit() else outcome.kind,
            lambda outcome: None if outcome.kind.isdigit() else outcome.domain,
            lambda outcome: outcome.kind if outcome.kind.isdigit() else None,
        )
    )
    lists = {kind: len(tallies) for kind, tallies in lists_by_kind(outcomes["blend"]).items()}
    leads = {
        system: gains_by_kind(outcomes["blend"], theirs, protocol.seed)
        for system, theirs in outcomes.items()
        if system != "blend"
    }
    return Report(
        protocol, data, dict(kinds), lists, people, by_domain, groups, leads, inputs, correlations, influence
    )


def _describe(split: Split, scale: tuple[float, float], liked: float) -> dict[str, object]:
    stars: dict[str, object] = {"scale": scale, "liked_from": liked}
    counted: dict[str, Sized] = {
        "items": split.catalogue,
        "train": split.train,
        "visits": split.visits,
        "warm": split.warm,
        "cold": split.cold,
    }
    return (stars if split.is_rated else dict.fromkeys(stars)) | {key: len(of) for key, of in counted.items()}


def _test(
    client: Client,
    systems: Collection[str],
    questions: dict[str, list[EvaluationQuery]],
    length: int,
    progress: Callable[[float], None],
) -> dict[str, list[Outcome]]:
    calls = [
        (system, domain, asked[start : start + _QUESTIONS_PER_CALL])
        for domain, asked in questions.items()
        for start in range(0, len(asked), _QUESTIONS_PER_CALL)
        for system in systems
    ]
    outcomes: dict[str, list[Outcome]] = {system: [] for system in systems}
    with ThreadPoolExecutor(_CALLS_AT_ONCE) as pool:
        results = pool.map(lambda call: ask(client, SYSTEMS[call[0]], call[1], call[2], length), calls)
        for done, result in enumerate(results):
            outcomes[calls[done][0]] += result
            progress((done + 1) / len(calls))
    return outcomes


def _influence_agreement(client: Client, domain: str) -> dict[str, float]:
    """Return Eq. 14 between how one domain and all order the users who are most influential in that one."""

    def ranking(size: int, domain: str = "", user_ids: list[str] | None = None) -> list[str]:
        users = client.list_influential_users(domain=domain, user_ids=user_ids or (), page_size=size).users
        return [user.user_id for user in users]

    top = ranking(max(TOP_USERS), domain)
    return {str(n): spearman(top[:n], ranking(n, user_ids=top[:n])) for n in TOP_USERS if n <= len(top)}
