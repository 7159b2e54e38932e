"""The client's methods for RecommendationService."""

from collections.abc import Iterable
from typing import Any, Unpack

from cdgrs.client.arguments import Names, QueryOptions, enum_value, listed, query
from cdgrs.client.frame_rows import messages, users_and_items
from cdgrs.client.frames import Frame, is_frame
from cdgrs.client.parts import all_answers
from cdgrs.client.stubs import Methods, unary
from cdgrs.v1 import recommendation_service_pb2 as pb
from cdgrs.v1.ranking_pb2 import Model


class RecommendationMethods(Methods):
    """Recommendations, predictions, and feedback on them."""

    @unary
    def recommend(
        self, domain: str, member_ids: Names = (), **options: Unpack[QueryOptions]
    ) -> pb.RecommendResponse:
        """Rank a domain's items for one person, several, or the saved group `group_id`."""
        return self.stubs.recommendation.Recommend(query(domain, member_ids, **options))

    @unary
    def batch_recommend(self, queries: Frame | Iterable[pb.RecommendRequest]) -> pb.BatchRecommendResponse:
        """Answer queries of any domains, in as few calls as their answers fit in. `query` makes each."""
        requests = messages(queries, pb.RecommendRequest) if is_frame(queries) else list(queries)
        return self._connection.complete(all_answers(self.stubs.recommendation.BatchRecommend, requests))

    @unary
    def predict(
        self,
        domain: str,
        user_ids: Frame | Names,
        item_ids: Names = (),
        *,
        model: str | None = None,
        target_domain_only: bool = False,
        ignore_influence: bool = False,
    ) -> pb.PredictResponse:
        """Predict each user's rating of the item at the same place in the other list, or row of a frame."""
        if is_frame(user_ids):
            user_ids, item_ids = users_and_items(user_ids, domain)
        request = pb.PredictRequest(
            domain=domain,
            user_ids=listed(user_ids),
            item_ids=listed(item_ids),
            model=enum_value(Model, model),
            target_domain_only=target_domain_only,
            ignore_influence=ignore_influence,
        )
        return self.stubs.recommendation.Predict(request)

    @unary
    def list_answers(
        self,
        user_id: str | None = None,
        *,
        group_id: str | None = None,
        page_size: int = 0,
        page_token: str = "",
    ) -> pb.ListAnswersResponse:
        """List the saved answers of a user or a saved group, newest first."""
        owner: dict[str, Any] = {"user_id": user_id, "group_id": group_id}
        request = pb.ListAnswersRequest(**owner, page_size=page_size, page_token=page_token)
        return self.stubs.recommendation.ListAnswers(request)

    @unary
    def get_answer(self, answer_id: str) -> pb.GetAnswerResponse:
        """Return a saved answer, with its choice."""
        return self.stubs.recommendation.GetAnswer(pb.GetAnswerRequest(answer_id=answer_id))

    @unary
    def list_feedback(
        self, user_id: str, domain: str = "", *, page_size: int = 0, page_token: str = ""
    ) -> pb.ListFeedbackResponse:
        """List a user's verdicts, in one domain or in all."""
        request = pb.ListFeedbackRequest(
            user_id=user_id, domain=domain, page_size=page_size, page_token=page_token
        )
        return self.stubs.recommendation.ListFeedback(request)

    @unary
    def send_feedback(
        self, answer_id: str, item_id: str, verdict: str, *, user_id: str = ""
    ) -> pb.SendFeedbackResponse:
        """Say that an item of an answer was "good" or "bad", for one member or for all."""
        request = pb.SendFeedbackRequest(
            answer_id=answer_id, item_id=item_id, verdict=enum_value(pb.Verdict, verdict), user_id=user_id
        )
        return self.stubs.recommendation.SendFeedback(request)

    @unary
    def withdraw_feedback(self, domain: str, item_id: str, member_ids: Names) -> pb.WithdrawFeedbackResponse:
        """Take back members' verdicts on an item, whichever answers they came from."""
        request = pb.WithdrawFeedbackRequest(domain=domain, item_id=item_id, member_ids=listed(member_ids))
        return self.stubs.recommendation.WithdrawFeedback(request)
