"""An item's reasons: the causes that raised it most, each kept only if its claim holds."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import DISTANCE, OUTSIDE_RATING, POPULARITY, PROFILE, WELL_DESCRIBED, Cause
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.serving.groups.strategies import STRATEGIES
from cdgrs_domain.serving.ranking import Answer, GroupQuery
from cdgrs_domain.serving.reasons import listing, nearness, other_people, own_taste
from cdgrs_domain.serving.reasons.facts import LEAST_PEOPLE, Claim, Facts, Speaker
from cdgrs_domain.serving.reasons.shares import Shares

_MOST_REASONS = 3
_LEAST_SHARE = 0.05

UNEXPLAINED = Cause("unexplained")

CLAIMS: dict[str, Callable[[Facts, int, Speaker, str], Claim | None]] = {
    "similar_users": other_people.similar_users,
    "similar_items": other_people.similar_items,
    "trusted_users": other_people.trusted_users,
    "other_domain": other_people.other_domain,
    "nearby": nearness.nearby,
    "tags": own_taste.tags,
    "topics": own_taste.topics,
    "enjoyment": own_taste.enjoyment,
    "profile": own_taste.profile,
    "own_history": own_taste.own_history,
}
"""By a cause's kind: what holds of an item, for a member whose score it raised and the cause's domain."""

_COMMON_CLAIMS: dict[Cause, Callable[[Facts, int], Claim | None]] = {
    POPULARITY: other_people.popularity,
    OUTSIDE_RATING: listing.outside_rating,
    WELL_DESCRIBED: listing.well_described,
    DISTANCE: listing.close_by,
}
"""The causes that are the same for every member."""


class Reason(NamedTuple):
    cause: Cause
    share: float
    claim: Claim


def find_reasons(domain: Domain, query: GroupQuery, answer: Answer, items: np.ndarray) -> list[list[Reason]]:
    """Return each item's reasons, largest first. There is always one."""
    facts = Facts(domain, query.members, items, query.constraints.near)
    group = replace(answer.group, weights=STRATEGIES[query.strategy].say(answer.group.weights))
    shares = Shares(group, items, facts.view.model(query.model).in_stars)
    speakers = [facts.speaker(n, answer.scored_members[n]) for n in answer.weights.nonzero()[0].tolist()]
    return [
        _true_reasons(shares.of(place), partial(_claims, facts, shares, speakers, place, item))
        or [Reason(UNEXPLAINED, 1.0, _plain_fact(facts, item))]
        for place, item in enumerate(items.tolist())
    ]


def _true_reasons(
    causes: Sequence[tuple[Cause, float]], check: Callable[[Cause], list[tuple[Claim, float]]]
) -> list[Reason]:
    """A small cause is given only if no larger one holds, and of the other domains only the first.

    Causes that come to the same claim share it. A full entry is cited only for want of anything better.
    """
    reasons: dict[str, Reason] = {}
    for cause, share in causes:
        if len(reasons) == _MOST_REASONS or (reasons and share < _LEAST_SHARE):
            break
        if cause.domain and any(reason.cause.domain for reason in reasons.values()):
            continue
        for claim, part in check(cause):
            if claim.text in reasons or len(reasons) < _MOST_REASONS:
                same = reasons.get(claim.text) or Reason(claim.cause or cause, 0.0, claim)
                reasons[claim.text] = Reason(same.cause, same.share + part * share, claim)
    found = sorted(reasons.values(), key=lambda reason: -reason.share)
    if any(reason.cause not in (WELL_DESCRIBED, DISTANCE) for reason in found):
        return [reason for reason in found if reason.cause != WELL_DESCRIBED]
    return found


def _claims(
    facts: Facts, shares: Shares, speakers: Sequence[Speaker], place: int, item: int, cause: Cause
) -> list[tuple[Claim, float]]:
    """Return what holds of a cause, each claim with its part of the cause's share.

    One is enough, except for profiles: each member looks for their own wish in the list.
    """
    if cause in _COMMON_CLAIMS:
        return [(claim, 1.0)] if (claim := _COMMON_CLAIMS[cause](facts, item)) else []
    found = []
    for member, part in shares.members(place, cause).items():
        if claim := CLAIMS[cause.kind](facts, item, speakers[member], cause.domain):
            found.append((claim, part))
            if cause != PROFILE:
                break
    total = sum(part for _, part in found)
    return [(claim, part / total) for claim, part in found]


def _plain_fact(facts: Facts, item: int) -> Claim:
    if claim := other_people.popularity(facts, item) or listing.outside_rating(facts, item):
        return claim
    if facts.matrix.by_item.length[item] < LEAST_PEOPLE:
        return Claim("Too few people have tried it to say more")
    return Claim("No particular reason stands out")
