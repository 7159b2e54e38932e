"""The client's methods for InfluenceService."""

from cdgrs.client.arguments import Names, listed
from cdgrs.client.stubs import Methods, unary
from cdgrs.v1 import influence_service_pb2 as pb


class InfluenceMethods(Methods):
    """How domains and people go together. Without a `domain`, all domains count."""

    @unary
    def list_correlations(self) -> pb.ListCorrelationsResponse:
        """Return the correlation of each pair of domains."""
        return self.stubs.influence.ListCorrelations(pb.ListCorrelationsRequest())

    @unary
    def list_influential_users(
        self, *, domain: str = "", user_ids: Names = (), page_size: int = 0
    ) -> pb.ListInfluentialUsersResponse:
        """Rank all users, or the given ones, by reputation."""
        request = pb.ListInfluentialUsersRequest(
            domain=domain, user_ids=listed(user_ids), page_size=page_size
        )
        return self.stubs.influence.ListInfluentialUsers(request)

    @unary
    def get_reputation(self, user_id: str, trustee_ids: Names = ()) -> pb.GetReputationResponse:
        """Return a user's reputation, and their trust in each trustee."""
        return self.stubs.influence.GetReputation(
            pb.GetReputationRequest(user_id=user_id, trustee_ids=listed(trustee_ids))
        )

    @unary
    def find_companions(
        self, user_id: str, *, domain: str = "", threshold: float = 0, page_size: int = 0
    ) -> pb.FindCompanionsResponse:
        """Find the users whose taste is most like one user's."""
        request = pb.FindCompanionsRequest(
            user_id=user_id, domain=domain, threshold=threshold, page_size=page_size
        )
        return self.stubs.influence.FindCompanions(request)

    @unary
    def form_groups(
        self, user_ids: Names, *, domain: str = "", threshold: float | None = None, max_size: int = 0
    ) -> pb.FormGroupsResponse:
        """Split users into groups in which every pair is at least as similar as the threshold."""
        request = pb.FormGroupsRequest(
            user_ids=listed(user_ids), domain=domain, threshold=threshold, max_size=max_size
        )
        return self.stubs.influence.FormGroups(request)
