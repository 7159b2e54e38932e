"""Saved answers and verdicts as rows of a table. They are written, and never read back."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from cdgrs.client.arguments import enum_name
from cdgrs.v1.ranking_pb2 import Model, Strategy
from cdgrs.v1.recommendation_service_pb2 import Answer, MemberVerdict, Verdict

ANSWER_COLUMNS = {
    "first_answer_id": str,
    "answer_id": str,
    "timestamp": datetime,
    "label": str,
    "model": str,
    "strategy": str,
    "group_id": str,
    "member_ids": list,
    "rank": float,
    "stop": float,
    "domain": str,
    "item_id": str,
    "chosen": bool,
}
VERDICT_COLUMNS = {
    "domain": str,
    "user_id": str,
    "item_id": str,
    "verdict": str,
    "timestamp": datetime,
    "answer_id": str,
    "label": str,
}


def answer_rows(answer: Answer) -> Iterator[tuple[Any, ...]]:
    """Yield a row for each item of a page, or for each stop of each plan, in the order of ANSWER_COLUMNS."""
    shared = (
        answer.first_answer_id or answer.answer_id,
        answer.answer_id,
        answer.create_time.ToMicroseconds(),
        answer.label,
        enum_name(Model, answer.model),
        enum_name(Strategy, answer.strategy),
        answer.group_id,
        list(answer.member_ids),
    )
    for rank, item_id in enumerate(answer.item_ids, answer.earlier_item_count + 1):
        yield (*shared, rank, None, answer.domain, item_id, rank == answer.choice.rank)
    for rank, plan in enumerate(answer.plans, 1):
        for number, stop in enumerate(plan.stops, 1):
            yield (*shared, rank, number, stop.domain, stop.item_id, rank == answer.choice.rank)


def verdict_row(given: MemberVerdict) -> tuple[Any, ...]:
    """Return a verdict's values, in the order of VERDICT_COLUMNS."""
    verdict, micros = enum_name(Verdict, given.verdict), given.create_time.ToMicroseconds()
    return given.domain, given.user_id, given.item_id, verdict, micros, given.answer_id, given.label
