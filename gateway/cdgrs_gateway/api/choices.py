"""ChoiceService."""

import time

from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.v1 import choice_service_pb2 as pb
from cdgrs_gateway import metrics
from cdgrs_gateway.api.answer_messages import choice_message
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.recommend.saved_answer import Choice, SavedAnswer


class ChoiceService:
    def __init__(self, parts: GatewayParts) -> None:
        self._history = parts.history
        self._chooser = parts.chooser

    async def PutChoice(self, request: pb.PutChoiceRequest) -> pb.PutChoiceResponse:
        page = await self._history.stored(request.answer_id)
        choice = _choice(page, request)
        before, answer = await self._chooser.choose(await self._first_of(page), choice, _once(request))
        if before != choice.rank:
            metrics.CHOICES.labels(page.domain or "plan", "replaced" if before else "made").inc()
            metrics.CHOSEN_RANK.labels(page.domain or "plan").observe(choice.rank)
        gave_way = await self._chooser.gave_way(answer)
        return pb.PutChoiceResponse(
            choice=choice_message(answer.chosen.choice) if answer.chosen.choice else None,
            member_ids=answer.member_ids,
            gave_way_member_ids=filter(gave_way.get, gave_way),
        )

    async def DeleteChoice(self, request: pb.DeleteChoiceRequest) -> pb.DeleteChoiceResponse:
        page = await self._history.stored(request.answer_id)
        before, _ = await self._chooser.choose(await self._first_of(page), None, _once(request))
        if before:
            metrics.CHOICES.labels(page.domain or "plan", "undone").inc()
        return pb.DeleteChoiceResponse(deleted=bool(before))

    async def _first_of(self, page: SavedAnswer) -> SavedAnswer:
        return await self._history.stored(page.first_id) if page.details.first_id else page


def _choice(page: SavedAnswer, request: pb.PutChoiceRequest) -> Choice:
    plans = page.details.plans
    if request.HasField("item_id"):
        if plans:
            raise invalid("item_id", "that answer has plans; choose one by its number")
        if request.item_id not in page.item_ids:
            raise invalid("item_id", f"{quote(request.item_id)} is not in that answer")
        place, items = page.item_ids.index(request.item_id), [(page.domain, request.item_id)]
    elif not plans:
        raise invalid("plan_number", "that answer is a list; choose one of its items")
    elif 1 <= request.plan_number <= len(plans):
        place = request.plan_number - 1
        items = list(dict.fromkeys(plans[place]))  # A hotel may both open and close the day.
    else:
        raise invalid("plan_number", f"must be from 1 to {len(plans)} for that answer")
    return Choice(
        page.answer_id, place, page.details.earlier_items + place + 1, time.time_ns() // 1000, items
    )


def _once(request: pb.PutChoiceRequest | pb.DeleteChoiceRequest) -> bytes:
    """Return what a repeat of the request is known by, or nothing if it has no id."""
    return request.SerializeToString(deterministic=True) if request.request_id else b""
