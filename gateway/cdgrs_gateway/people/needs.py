"""What a profile means for a query in one domain."""

from collections.abc import Sequence
from typing import NamedTuple

from cdgrs.v1.constraints_pb2 import Constraints
from cdgrs.v1.domain_service_pb2 import Member
from cdgrs.v1.profile_service_pb2 import Profile


class ProfileNeeds(NamedTuple):
    """Hard needs, and soft preferences as the encoded part of a Member that holds them."""

    budget: float | None
    required_tags: tuple[str, ...]
    preferences: bytes


def narrow(constraints: Constraints, members: Sequence[ProfileNeeds]) -> None:
    """Hold a group to its members' needs: the lowest budget, and all required tags."""
    if budgets := [needs.budget for needs in members if needs.budget is not None]:
        asked = [constraints.max_price] if constraints.HasField("max_price") else []
        constraints.max_price = min(asked + budgets)
    if tags := {tag for needs in members for tag in needs.required_tags}:
        constraints.all_tags[:] = tags.union(constraints.all_tags)


def needs_of(profile: Profile, domain: str) -> ProfileNeeds:
    """A companion and a locality count as liked tags."""
    here = profile.domains[domain]
    liked = [*profile.liked_tags, *here.liked_tags, profile.companion, profile.locality]
    member = Member(
        liked_tags=dict.fromkeys(filter(None, liked)), home=profile.home if profile.HasField("home") else None
    )
    budget = here.budget if here.HasField("budget") else None
    return ProfileNeeds(budget, (*profile.required_tags, *here.required_tags), member.SerializeToString())
