"""What is too large for one call, done in several whose replies are joined."""

from collections.abc import Callable, Sequence
from typing import Any

from cdgrs.client.connection import Calls
from cdgrs.errors import ANSWERS_TOO_LARGE, TOO_MANY_TAGS, TOO_MANY_VISITORS, CdgrsError
from cdgrs.v1.recommendation_service_pb2 import BatchRecommendRequest, RecommendRequest


def all_pages(send: Callable[[Any], Any], request: Any) -> Calls:
    """Follow a method's page tokens to the end."""
    whole = yield send(request)
    while whole.next_page_token:
        request.page_token, whole.next_page_token = whole.next_page_token, ""
        whole.MergeFrom((yield send(request)))
    return whole


def whole_export(send: Callable[[Any], Any], request: Any) -> Calls:
    """Return a user's export, with one entry for each domain even if its history took several pages."""
    whole = yield from all_pages(send, request)
    histories = whole.domains
    for later in range(len(histories) - 1, 0, -1):
        if histories[later].domain == histories[later - 1].domain:
            histories[later - 1].MergeFrom(histories.pop(later))
    return whole


def _in_halves(send: Callable[[Sequence[Any]], Any], rows: Sequence[Any]) -> Calls:
    """Halve a batch for as long as it is refused for its size. Return the reply to each part."""
    try:
        return [(yield send(rows))]
    except CdgrsError as error:
        if error.message not in (ANSWERS_TOO_LARGE, TOO_MANY_TAGS, TOO_MANY_VISITORS) or len(rows) < 2:
            raise
    half = len(rows) // 2
    return (yield from _in_halves(send, rows[:half])) + (yield from _in_halves(send, rows[half:]))


def all_answers(send: Callable[[Any], Any], queries: Sequence[RecommendRequest]) -> Calls:
    whole, *rest = yield from _in_halves(lambda part: send(BatchRecommendRequest(requests=part)), queries)
    for reply in rest:
        whole.MergeFrom(reply)
    return whole


def all_written(send: Callable[[Sequence[Any]], Any], rows: Sequence[Any]) -> Calls:
    return add_counts((yield from _in_halves(send, rows)))


def add_counts(replies: Sequence[Any]) -> Any:
    """Return the first reply to a write, with the counts of them all."""
    whole, *rest = replies
    for reply in rest:
        for field, count in reply.counts.ListFields():
            setattr(whole.counts, field.name, getattr(whole.counts, field.name) + count)
    return whole
