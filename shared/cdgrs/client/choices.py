"""The client's methods for ChoiceService and OutcomeService."""

from collections.abc import Iterator
from datetime import date

from cdgrs.client.arguments import Names, listed, new_request_id
from cdgrs.client.stubs import Methods, streaming, unary
from cdgrs.errors import invalid
from cdgrs.v1 import choice_service_pb2 as choice_pb
from cdgrs.v1 import outcome_service_pb2 as outcome_pb


class ChoiceMethods(Methods):
    """Where groups went, and how answers fare."""

    @unary
    def put_choice(
        self, answer_id: str, item_id: str | None = None, *, plan_number: int | None = None
    ) -> choice_pb.PutChoiceResponse:
        """Record that the group took an item or a plan of an answer, in place of any earlier choice."""
        return self._put_choice(answer_id, item_id, plan_number)

    @unary
    def choose(self, answer_id: str, item_id: str) -> choice_pb.PutChoiceResponse:
        """Record that the group took an item of an answer."""
        return self._put_choice(answer_id, item_id, None)

    @unary
    def choose_plan(self, answer_id: str, number: int) -> choice_pb.PutChoiceResponse:
        """Record that the group took one of an answer's plans, counted from 1."""
        return self._put_choice(answer_id, None, number)

    @unary
    def delete_choice(self, answer_id: str) -> choice_pb.DeleteChoiceResponse:
        """Take an answer's choice back, with its visits, its credit and its turn."""
        request = choice_pb.DeleteChoiceRequest(answer_id=answer_id, request_id=new_request_id())
        return self.stubs.choice.DeleteChoice(request)

    @unary
    def list_outcomes(
        self,
        group_by: Names = (),
        *,
        labels: Names = (),
        first_day: date | str = "",
        last_day: date | str = "",
        page_size: int = 0,
        page_token: str = "",
    ) -> outcome_pb.ListOutcomesResponse:
        """Count answers, choices and verdicts by any of "label", "model", "strategy" and "day"."""
        request = outcome_pb.ListOutcomesRequest(
            group_by=listed(group_by),
            labels=listed(labels),
            first_day=str(first_day),
            last_day=str(last_day),
            page_size=page_size,
            page_token=page_token,
        )
        return self.stubs.outcome.ListOutcomes(request)

    @streaming
    def export_answers(self, domain: str = "") -> Iterator[outcome_pb.ExportAnswersResponse]:
        """Stream the saved answers with their choices, of one domain or of all."""
        return self.stubs.outcome.ExportAnswers(outcome_pb.ExportAnswersRequest(domain=domain))

    @streaming
    def export_feedback(self, domain: str = "") -> Iterator[outcome_pb.ExportFeedbackResponse]:
        """Stream everyone's verdicts, of one domain or of all."""
        return self.stubs.outcome.ExportFeedback(outcome_pb.ExportFeedbackRequest(domain=domain))

    def _put_choice(
        self, answer_id: str, item_id: str | None, plan_number: int | None
    ) -> choice_pb.PutChoiceResponse:
        if (item_id is None) == (plan_number is None):
            raise invalid("item_id", "give either it or plan_number")
        request = choice_pb.PutChoiceRequest(answer_id=answer_id, request_id=new_request_id())
        if item_id is not None:
            request.item_id = item_id
        if plan_number is not None:
            request.plan_number = plan_number
        return self.stubs.choice.PutChoice(request)
