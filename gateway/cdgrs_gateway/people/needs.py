"""What a profile means for a query in one domain."""

from typing import NamedTuple

from cdgrs.v1.profile_service_pb2 import Profile


class ProfileNeeds(NamedTuple):
    """Two hard needs, then two soft preferences."""

    budget: float | None
    required_tags: tuple[str, ...]
    liked_tags: tuple[str, ...]
    home: tuple[float, float] | None


def needs_of(profile: Profile, domain: str) -> ProfileNeeds:
    """A companion and a locality count as liked tags."""
    here = profile.domains[domain]
    liked = [*profile.liked_tags, *here.liked_tags, profile.companion, profile.locality]
    return ProfileNeeds(
        budget=here.budget if here.HasField("budget") else None,
        required_tags=(*profile.required_tags, *here.required_tags),
        liked_tags=tuple(dict.fromkeys(filter(None, liked))),
        home=(profile.home.latitude, profile.home.longitude) if profile.HasField("home") else None,
    )
