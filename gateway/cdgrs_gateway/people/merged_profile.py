"""One profile out of two that describe the same person."""

from cdgrs import limits
from cdgrs.tags import tag_key
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile

_OPPOSITES = (("liked_tags", "disliked_tags"), ("disliked_tags", "liked_tags"))


def merged_profile(older: Profile, newer: Profile) -> Profile:
    """The newer one wins where both say something, but every hard need of either holds."""
    merged = Profile()
    merged.CopyFrom(older)
    merged.MergeFrom(newer)
    if newer.HasField("home"):  # A merge would keep the older latitude for one of 0.
        merged.home.CopyFrom(newer.home)
    _merge_tags(older, newer, merged)
    for domain in older.domains.keys() & newer.domains.keys():
        both = older.domains[domain], newer.domains[domain]
        _merge_tags(*both, merged.domains[domain])
        if budgets := [wants.budget for wants in both if wants.HasField("budget")]:
            merged.domains[domain].budget = min(budgets)
    return merged


def _merge_tags(
    older: Profile | DomainPreferences,
    newer: Profile | DomainPreferences,
    merged: Profile | DomainPreferences,
) -> None:
    merged.required_tags[:] = _distinct([*newer.required_tags, *older.required_tags])
    for name, opposite in _OPPOSITES:
        overruled = set(map(tag_key, getattr(newer, opposite)))
        kept = [tag for tag in getattr(older, name) if tag_key(tag) not in overruled]
        getattr(merged, name)[:] = _distinct([*getattr(newer, name), *kept])[: limits.TAGS]


def _distinct(tags: list[str]) -> list[str]:
    first: dict[str, str] = {}
    for tag in tags:
        first.setdefault(tag_key(tag), tag)
    return list(first.values())
