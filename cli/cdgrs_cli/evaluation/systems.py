"""The systems that are compared. Each is a set of request options."""

from dataclasses import dataclass
from itertools import islice
from statistics import fmean

import numpy as np

from cdgrs.client import Client, query
from cdgrs.errors import unavailable
from cdgrs.v1.recommendation_service_pb2 import PredictResponse
from cdgrs_cli.evaluation.metrics import MeasureSums, tally
from cdgrs_cli.evaluation.questions import EvaluationQuery


@dataclass(frozen=True)
class System:
    """A way to ask the cluster."""

    label: str
    meaning: str
    model: str
    target_domain_only: bool = False
    ignore_influence: bool = False


SYSTEMS = {
    "popular": System("most liked", "The same popular places for everyone (model=popular)", "popular"),
    "grs": System(
        "paper, one domain",
        "The paper's GRS: paper with target_domain_only",
        "paper",
        target_domain_only=True,
    ),
    "cdgrs": System("paper", "The equations of the CDGRS paper, as published (model=paper)", "paper"),
    "blend_one_domain": System(
        "blend, one domain",
        "blend with target_domain_only, which leaves out influence too",
        "blend",
        target_domain_only=True,
    ),
    "blend_no_influence": System(
        "blend, no influence", "blend with ignore_influence", "blend", ignore_influence=True
    ),
    "blend": System("blend", "The default model", "blend"),
}


@dataclass(frozen=True)
class Outcome:
    """How a system did on one question."""

    domain: str
    kind: str
    items: list[str]
    tally: MeasureSums


def ask(
    client: Client, system: System, domain: str, questions: list[EvaluationQuery], length: int
) -> list[Outcome]:
    """Get and judge a list and predictions for each question.

    A group's predicted rating of an item is the mean of its members' predictions.
    """
    answers = client.batch_recommend(
        query(
            domain,
            question.members,
            page_size=length,
            brief=True,
            model=system.model,
            target_domain_only=system.target_domain_only,
            ignore_influence=system.ignore_influence,
        )
        for question in questions
    ).responses
    pairs = [(user, item) for each in questions for item, _ in each.ratings for user in each.members]
    predicted = PredictResponse()
    if pairs:
        predicted = client.predict(
            domain,
            [user for user, _ in pairs],
            [item for _, item in pairs],
            model=system.model,
            target_domain_only=system.target_domain_only,
            ignore_influence=system.ignore_influence,
        )
    if missing := {*predicted.unreachable, *(name for answer in answers for name in answer.unreachable)}:
        raise unavailable(f"no figures, because answers had to do without {', '.join(sorted(missing))}")

    predictions = iter(predicted.predictions)
    outcomes = []
    for question, answer in zip(questions, answers, strict=True):
        errors = [
            fmean(islice(predictions, len(question.members))) - rating for _, rating in question.ratings
        ]
        items = [each.item_id for each in answer.recommendations]
        outcomes.append(
            Outcome(domain, question.kind, items, tally(np.array(errors), items, question.relevant, length))
        )
    return outcomes
