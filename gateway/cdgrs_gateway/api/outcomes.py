"""OutcomeService."""

from collections.abc import AsyncIterator

from cdgrs.errors import invalid
from cdgrs.outcome_cells import PLANS, Cell
from cdgrs.paging import Room, page_by_id
from cdgrs.v1 import outcome_service_pb2 as pb
from cdgrs.v1.aggregator_service_pb2 import ListVerdictsRequest
from cdgrs_gateway.api.answer_messages import answer_message
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.choices.intervals import Interval
from cdgrs_gateway.choices.outcomes import Outcome, Selection, add_up

_EXPORT_PART_BYTES = 2**18


class OutcomeService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def ListOutcomes(self, request: pb.ListOutcomesRequest) -> pb.ListOutcomesResponse:
        if request.last_day and request.last_day < request.first_day:
            raise invalid("last_day", "is before first_day")
        parts, group_by, labels = self._parts, sorted(set(request.group_by)), sorted(set(request.labels))
        await parts.history.flush()
        selection = Selection(group_by, request.first_day, request.last_day, set(labels))
        rows = await add_up(parts.chooser.counts, parts.backends.aggregator, selection)
        cells = {_sort_key(cell): cell for cell in rows}
        page, token = page_by_id(
            sorted(cells),
            lambda key: _outcome(cells[key], rows[cells[key]]),
            f"outcomes {group_by} {request.first_day} {request.last_day} {labels}",
            request.page_size,
            request.page_token,
        )
        return pb.ListOutcomesResponse(outcomes=page, next_page_token=token)

    async def ExportAnswers(
        self, request: pb.ExportAnswersRequest
    ) -> AsyncIterator[pb.ExportAnswersResponse]:
        part, room = pb.ExportAnswersResponse(), Room(_EXPORT_PART_BYTES)
        async for saved in self._parts.history.oldest_first():
            stops = (domain for plan in saved.details.plans for domain, _ in plan)
            if request.domain not in ("", saved.domain, *stops):
                continue
            answer = answer_message(saved)
            while not room.take(answer.ByteSize()):
                yield part
                part, room = pb.ExportAnswersResponse(), Room(_EXPORT_PART_BYTES)
            part.answers.append(answer)
        yield part

    async def ExportFeedback(
        self, request: pb.ExportFeedbackRequest
    ) -> AsyncIterator[pb.ExportFeedbackResponse]:
        asked = ListVerdictsRequest(domain=request.domain)
        async for part in self._parts.backends.aggregator.stream("ListVerdicts", asked):
            yield pb.ExportFeedbackResponse(verdicts=part.verdicts)


def _sort_key(cell: Cell) -> str:
    """Plans come after the lists of their model."""
    return f"{cell.day}\t{cell.label}\t{cell.model:03}\t{cell.strategy == PLANS}\t{cell.strategy:03}"


def _outcome(cell: Cell, outcome: Outcome) -> pb.Outcome:
    return pb.Outcome(
        label=cell.label,
        model=cell.model,  # type: ignore[arg-type]
        strategy=None if cell.strategy == PLANS else cell.strategy,  # type: ignore[arg-type]
        day=cell.day,
        plans=cell.strategy == PLANS,
        answer_count=outcome.answers,
        choice_count=outcome.choices,
        choice_share=_measure(outcome.choice_share),
        mean_rank=_measure(outcome.mean_rank),
        good_count=outcome.good,
        bad_count=outcome.bad,
        good_share=_measure(outcome.good_share),
    )


def _measure(interval: Interval | None) -> pb.Measure | None:
    return pb.Measure(**interval._asdict()) if interval else None
