"""What a profile means for a query in one domain."""

from collections.abc import Iterable
from typing import NamedTuple

from cdgrs.tags import tag_key
from cdgrs.v1.profile_service_pb2 import Profile


class ProfileNeeds(NamedTuple):
    """Two hard needs, then three soft preferences."""

    budget: float | None
    required_tags: tuple[str, ...]
    liked_tags: tuple[str, ...]
    disliked_tags: tuple[str, ...]
    home: tuple[float, float] | None


def needs_of(profile: Profile, domain: str) -> ProfileNeeds:
    """A companion and a locality count as liked tags. What is said of this domain overrides the rest."""
    here = profile.domains[domain]
    liked = [*profile.liked_tags, profile.companion, profile.locality]
    return ProfileNeeds(
        budget=here.budget if here.HasField("budget") else None,
        required_tags=(*profile.required_tags, *here.required_tags),
        liked_tags=_merged(liked, here.liked_tags, here.disliked_tags),
        disliked_tags=_merged(profile.disliked_tags, here.disliked_tags, here.liked_tags),
        home=(profile.home.latitude, profile.home.longitude) if profile.HasField("home") else None,
    )


def _merged(everywhere: Iterable[str], here: Iterable[str], opposed_here: Iterable[str]) -> tuple[str, ...]:
    opposed = set(map(tag_key, opposed_here))
    kept = [tag for tag in everywhere if tag and tag_key(tag) not in opposed]
    return tuple(dict.fromkeys([*kept, *here]))
