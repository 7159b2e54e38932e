"""Saved answers and their choices, as messages."""

from collections.abc import Iterable

from cdgrs.outcome_cells import PLANS
from cdgrs.v1 import choice_service_pb2 as choice_pb
from cdgrs.v1.recommendation_service_pb2 import Answer, SavedPlan
from cdgrs_gateway.recommend.saved_answer import Choice, DomainItem, SavedAnswer


def answer_message(saved: SavedAnswer) -> Answer:
    details, choice = saved.details, saved.chosen.choice
    answer = Answer(
        answer_id=saved.answer_id,
        domain=saved.domain,
        member_ids=saved.member_ids,
        group_id=saved.group_id,
        item_ids=saved.item_ids,
        label=details.label,
        model=details.model,  # type: ignore[arg-type]
        strategy=None if details.strategy == PLANS else details.strategy,  # type: ignore[arg-type]
        first_answer_id=details.first_id,
        earlier_item_count=details.earlier_items,
        plans=[SavedPlan(stops=_items(plan)) for plan in details.plans],
        choice=choice_message(choice) if choice and choice.page_id == saved.answer_id else None,
    )
    answer.create_time.FromMicroseconds(saved.micros)
    return answer


def choice_message(choice: Choice) -> choice_pb.Choice:
    message = choice_pb.Choice(items=_items(choice.items), rank=choice.rank)
    message.create_time.FromMicroseconds(choice.micros)
    return message


def _items(items: Iterable[DomainItem]) -> list[choice_pb.DomainItem]:
    return [choice_pb.DomainItem(domain=domain, item_id=item_id) for domain, item_id in items]
