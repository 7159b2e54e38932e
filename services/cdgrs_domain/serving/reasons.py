"""Why a group was given an item, from the same parts that made its score."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import OWN_HISTORY, POPULARITY, TOPICS, Cause
from cdgrs_domain.serving.groups.scored_group import ScoredGroup
from cdgrs_domain.serving.scored_members import ScoredMember

_MOST_REASONS = 3
_LEAST_SHARE = 0.05

_TEXTS = {
    "popularity": "Many people like it",
    "similar_users": "People with a similar taste in {here} like it",
    "other_domain": "People with the same taste in {there} like it",
    "trusted_users": "Trusted users like it",
    "topics": "It is like other favourites",
    "nearby": "It is near where members go",
    "tags": "It is of a kind that members like",
    "similar_items": "It goes with places that members like",
    "enjoyment": "Members should like it more than most people do",
    "profile": "It matches a profile",
    "own_history": "It fits where members have been",
}


class Reason(NamedTuple):
    cause: Cause
    share: float
    words: Sequence[str] = ()

    def text(self, domain: str) -> str:
        text = _TEXTS[self.cause.kind].format(here=domain, there=self.cause.domain)
        return f"{text}: {', '.join(self.words)}" if self.words else text


def find_reasons(group: ScoredGroup, items: np.ndarray, in_stars: bool) -> list[list[Reason]]:
    """Return each item's main reasons: what raised members' scores, by its share of all that did.

    A member counts by their weight and, where scores are probabilities, by their part of the item's mean.
    An item that nothing raised is there by popularity, which settles ties.
    """
    says = np.repeat(group.weights[:, None], len(items), axis=1)
    if not in_stars:
        says *= np.array([scores[items] for scores in group.scores]) + 1e-30
    causes = {POPULARITY: 0}
    rows, parts = [], []
    for scored, guesses, scores, say in zip(
        group.scored_members, group.guesses, group.scores, says, strict=True
    ):
        own_causes, own_parts = _member_parts(scored, guesses, scores, items)
        rows += [causes.setdefault(cause, len(causes)) for cause in own_causes]
        parts.append(own_parts * say)
    totals = np.maximum((np.arange(len(causes))[:, None] == rows) @ np.concatenate(parts), 0)
    totals[0] += ~totals.any(axis=0)
    shares, names = (totals / totals.sum(axis=0)).T, list(causes)
    main = np.argsort(-shares, axis=1, kind="stable")[:, :_MOST_REASONS]
    reads_topics = np.array([TOPICS in scored.scoring.causes for scored in group.scored_members])
    keenest = (says * reads_topics[:, None]).argmax(axis=0).tolist()
    return [
        [
            Reason(
                names[n],
                share[n],
                group.scored_members[member].scoring.topic_words(item) if names[n] == TOPICS else (),
            )
            for n in order
            if share[n] >= _LEAST_SHARE or n == order[0]
        ]
        for item, share, order, member in zip(
            items.tolist(), shares.tolist(), main.tolist(), keenest, strict=True
        )
    ]


def _member_parts(
    scored: ScoredMember, guesses: np.ndarray, scores: np.ndarray, items: np.ndarray
) -> tuple[Sequence[Cause], np.ndarray]:
    parts = scored.scoring.explain(items)
    if scores is guesses:
        return scored.scoring.causes, parts
    # Their own history, or the group's, has replaced some of the model's score.
    own = np.where(np.isin(items, scored.history), 1, 1 - guesses[items] / (scores[items] + 1e-30)).clip(0, 1)
    size = np.maximum(np.maximum(parts, 0).sum(axis=0), 1)
    return [*scored.scoring.causes, OWN_HISTORY], np.vstack([parts * (1 - own), own * size])
