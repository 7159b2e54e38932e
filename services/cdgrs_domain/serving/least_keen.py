"""Who likes an item least *for them*, so that a harsh rater is not taken for an unhappy one."""

import numpy as np

from cdgrs_domain.serving.groups.scored_group import ScoredGroup
from cdgrs_domain.serving.ranking import Answer
from cdgrs_domain.serving.scored_members import KEENNESS_PER_NAT

_TIE = 0.01  # of the scale
_NOISE_NATS, _MOST_NATS = 0.5, 3.0  # A score within the first of the members' median says nothing.


def least_keen(answer: Answer, items: np.ndarray, stars: np.ndarray) -> list[int | None]:
    """Return each item's least keen known member, or None on a tie. `stars` are members × items.

    Members are compared by their stars less their generosity, with their profile's pull. Stars cannot
    tell apart people who only visit or only praise, so being far less likely to go counts too.
    """
    members = answer.scored_members
    known = np.flatnonzero([scored.known for scored in members])
    if len(known) < 2:
        return [None] * len(items)
    nats = np.array([scored.pull.at(items) for scored in members])
    if not members[0].in_stars:
        nats[answer.weights > 0] += _leanings(answer.group, items)
    generosity = np.array([[scored.generosity] for scored in members])
    keenness = (stars - generosity + KEENNESS_PER_NAT * nats)[known]
    lowest, next_lowest = np.sort(keenness, axis=0)[:2]
    least, is_alone = known[keenness.argmin(axis=0)].tolist(), (next_lowest - lowest > _TIE).tolist()
    return [member if alone else None for member, alone in zip(least, is_alone, strict=True)]


def _leanings(group: ScoredGroup, items: np.ndarray) -> np.ndarray:
    """Return by how many nats each member's score stands out from the others'.

    Liking a common tag lowers one's chance of every other place, but is no dislike of those.
    """
    logs = np.log(np.maximum([scores[items] for scores in group.scores], 1e-30))
    logs += [[scored.dilution] for scored in group.scored_members]
    apart = (logs - np.median(logs, axis=0)).clip(-_MOST_NATS, _MOST_NATS)
    return apart - apart.clip(-_NOISE_NATS, _NOISE_NATS)
