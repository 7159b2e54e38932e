"""A group's list: hear the members, filter the items, weigh the members, apply the strategy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs_domain.domain import Domain, Member
from cdgrs_domain.filters import Constraints
from cdgrs_domain.groups.influence import influence
from cdgrs_domain.groups.outings import with_outings
from cdgrs_domain.groups.own_history import with_own_history
from cdgrs_domain.groups.panel import Choice, Panel
from cdgrs_domain.groups.strategies import STRATEGIES, WEIGHED_BY_INFLUENCE
from cdgrs_domain.opinions import Opinion
from cdgrs_domain.view import ModelName


@dataclass(frozen=True, slots=True)
class Question:
    members: Sequence[Member]
    given_weights: Sequence[float] | None
    page_size: int
    model: ModelName
    strategy: str
    constraints: Constraints
    served: Sequence[str]
    ignore_influence: bool


class Answer(NamedTuple):
    choice: Choice
    opinions: list[Opinion]
    weights: np.ndarray
    panel: Panel
    removed: dict[str, int]
    more: bool


def rank(domain: Domain, question: Question) -> Answer:
    opinions = [
        domain.opinion(member, question.model, not question.ignore_influence) for member in question.members
    ]
    sieve = domain.sieve()
    allowed, removed = sieve.apply(question.constraints, [opinion.history for opinion in opinions])
    weights = _weights(question, opinions)
    speakers = [opinion for opinion, weight in zip(opinions, weights.tolist(), strict=True) if weight]
    scores = guesses = [opinion.scoring.scores.values() for opinion in speakers]
    if question.constraints.visited != "drop_if_any":
        scores = with_own_history(speakers, guesses, allowed, domain.scale, question.model == "paper")
    if question.model == "blend":
        scores = with_outings(domain.ratings.matrix, speakers, scores)
    if question.served:
        allowed &= ~sieve.marked(domain.catalogue.ids.rows(question.served))
    panel = Panel(
        speakers, guesses, scores, weights[weights > 0], _tiers(speakers, allowed), domain.tie_breaks()
    )
    choice = STRATEGIES[question.strategy](panel, question.page_size)
    return Answer(
        choice, opinions, weights, panel, removed, int(np.count_nonzero(allowed)) > len(choice.items)
    )


def _weights(question: Question, opinions: Sequence[Opinion]) -> np.ndarray:
    """Return each member's say. Unknown members have none, unless nobody else has any."""
    wanted = np.ones(len(opinions)) if question.given_weights is None else np.array(question.given_weights)
    weights = wanted / wanted.max()
    known = weights * [opinion.known for opinion in opinions]
    if known.any():
        weights = known
    if (
        question.given_weights is None
        and question.strategy in WEIGHED_BY_INFLUENCE
        and not question.ignore_influence
    ):
        speakers = np.flatnonzero(weights).tolist()
        weights[speakers] = influence(
            [question.members[n].key for n in speakers],
            [opinions[n].standing for n in speakers],
            [opinions[n].trust for n in speakers],
        )
    return weights / weights.sum()


def _tiers(opinions: Sequence[Opinion], allowed: np.ndarray) -> list[np.ndarray]:
    """Put items that no member and no member's adviser has rated last, for a model that asks for it."""
    masks = [opinion.scoring.vouched for opinion in opinions if opinion.scoring.vouched is not None]
    if not masks:
        return [allowed]
    vouched = np.logical_or.reduce(masks)
    vouched[np.concatenate([opinion.history for opinion in opinions])] = True
    return [allowed & vouched, allowed & ~vouched]
