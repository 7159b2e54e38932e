"""A catalogue that nobody has rated, and the lists that it gives."""

from typing import NamedTuple

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.ranking import GroupQuery, rank
from cdgrs_domain.serving.reasons.finding import find_reasons
from cdgrs_domain.serving.scored_members import Preferences
from tests.domain.domains import describe, domain_of, member


class Row(NamedTuple):
    stars: float
    reasons: dict[str, str]


def rated(rating, votes, scale=(1, 5), **details):
    return Details(rating=rating, rating_count=votes, rating_scale=scale, **details)


def town(items):
    return describe(domain_of({}), items)


def listed(domain, likes=((),), model="blend", strategy="influence", size=10, served=(), variety=0, **wanted):
    """Return {item: Row} in order, for newcomers with these liked tags."""
    members = [member(f"new{n}")._replace(preferences=Preferences(tags)) for n, tags in enumerate(likes)]
    query = GroupQuery(
        members, None, size, model, strategy, Constraints(**wanted), served, False, "", variety
    )
    answer = rank(domain, query)
    items = answer.choice.items
    stars = domain.scale.to_ratings(answer.scored_members[0].stars(items))
    return {
        domain.catalogue.ids.ids[row]: Row(star, {each.cause.kind: each.claim.text for each in reasons})
        for row, star, reasons in zip(items, stars, find_reasons(domain, query, answer, items), strict=True)
    }
