"""What a cluster is asked, and the held-out ratings that judge its answers."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from cdgrs_cli.evaluation.ratings import DomainRatings
from cdgrs_cli.evaluation.split import Split

GROUP_SIZES = (3, 11, 16, 24)
_MOST_RATINGS_PER_PERSON = 50


@dataclass(frozen=True)
class EvaluationQuery:
    """A person or a group to recommend to, and ratings to predict."""

    kind: str  # "warm", "cold", or a group's size.
    members: list[str]
    relevant: list[set[str]]  # For each member: liked, held out, and known to the cluster.
    ratings: list[tuple[str, float]]  # Items, each with a member's held-out rating.


def draw_questions(
    split: Split, liked: float, sample: int, rng: np.random.Generator
) -> list[EvaluationQuery]:
    """Return up to `sample` warm users, as many cold ones, and as many again in groups of each size.

    Groups are drawn at random from the warm and cold users who have a relevant item. Each member
    gives the group one held-out rating to predict, if the domain has ratings.
    """
    warm, cold = _by_user(split.warm, rng), _by_user(split.cold, rng)
    held_out = warm | cold
    relevant = {
        user: {item for item, value in ratings if value >= liked and item in split.catalogue}
        for user, ratings in held_out.items()
    }
    questions = [
        EvaluationQuery(kind, [user], [relevant[user]], held_out[user][:_MOST_RATINGS_PER_PERSON])
        for kind, users in (("warm", warm), ("cold", cold))
        for user in _shuffled(list(users), rng)[:sample]
    ]
    for size in GROUP_SIZES:
        users = _shuffled([user for user in held_out if relevant[user]], rng)[: max(sample, size)]
        for start in range(0, len(users) - size + 1, size):
            members = users[start : start + size]
            ratings = [held_out[user][0] for user in members]
            questions.append(
                EvaluationQuery(str(size), members, [relevant[user] for user in members], ratings)
            )
    return questions if split.is_rated else [replace(question, ratings=[]) for question in questions]


def _by_user(ratings: DomainRatings, rng: np.random.Generator) -> dict[str, list[tuple[str, float]]]:
    """Return each user's items and ratings, in random order."""
    ratings = ratings[rng.permutation(len(ratings))]
    by_user = defaultdict(list)
    for user, item, value in zip(ratings.users, ratings.items, ratings.values.tolist(), strict=True):
        by_user[user].append((item, value))
    return dict(by_user)


def _shuffled(users: list[str], rng: np.random.Generator) -> list[str]:
    return [users[row] for row in rng.permutation(len(users))]
