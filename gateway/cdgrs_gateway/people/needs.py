"""What a profile means for a query in one domain."""

from typing import NamedTuple

from cdgrs.v1.constraints_pb2 import Constraints
from cdgrs.v1.domain_service_pb2 import Member
from cdgrs.v1.profile_service_pb2 import Profile


class ProfileNeeds(NamedTuple):
    """Hard needs, and soft preferences as the encoded part of a Member that holds them."""

    budget: float | None
    required_tags: tuple[str, ...]
    preferences: bytes

    def narrow(self, constraints: Constraints) -> None:
        """Hold a group to this member's needs: the lowest budget, and all required tags."""
        if self.budget is not None:
            limited = constraints.HasField("max_price")
            constraints.max_price = min(constraints.max_price, self.budget) if limited else self.budget
        if self.required_tags:
            constraints.all_tags[:] = sorted({*constraints.all_tags, *self.required_tags})


def needs_of(profile: Profile, domain: str) -> ProfileNeeds:
    """A companion and a locality count as liked tags."""
    here = profile.domains[domain]
    liked = [*profile.liked_tags, *here.liked_tags, profile.companion, profile.locality]
    member = Member(
        liked_tags=dict.fromkeys(filter(None, liked)), home=profile.home if profile.HasField("home") else None
    )
    budget = here.budget if here.HasField("budget") else None
    return ProfileNeeds(budget, (*profile.required_tags, *here.required_tags), member.SerializeToString())
