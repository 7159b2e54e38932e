"""Carrying out a choice: its visits in the domains, its credit in the aggregator, and the group's turns.

The ledger says what is chosen, and the rest is then made to agree with it. That can be done any number of
times, by any replica. Whoever finds that the choice changed meanwhile starts again, so the last word is
always the ledger's.
"""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress

from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_ready
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import Change
from cdgrs.v1.aggregator_service_pb2 import CreditChoiceRequest
from cdgrs.v1.rating_service_pb2 import DeleteVisitRequest, PutVisitsRequest, Visit
from cdgrs_gateway.backends import Backend, Backends
from cdgrs_gateway.choices.counts import OutcomeCounts
from cdgrs_gateway.choices.ledger import ChoiceLedger
from cdgrs_gateway.people.directory import Directory
from cdgrs_gateway.people.turns import TURNS
from cdgrs_gateway.recommend.history import AnswerHistory, no_such_answer
from cdgrs_gateway.recommend.invalidation import Invalidator
from cdgrs_gateway.recommend.saved_answer import Choice, SavedAnswer

_RETRY_SECONDS = 2.0


class Chooser:
    """Its answers are first pages."""

    def __init__(
        self,
        backends: Backends,
        follower: Follower[Directory],
        invalidator: Invalidator,
        history: AnswerHistory,
    ) -> None:
        self.counts = OutcomeCounts(follower.journal.store)
        self._ledger = ChoiceLedger(follower.journal.store, self.counts)
        self._backends = backends
        self._follower = follower
        self._invalidator = invalidator
        self._history = history

    async def choose(
        self, answer: SavedAnswer, choice: Choice | None, request: bytes
    ) -> tuple[int, SavedAnswer]:
        """Set or clear a choice. Return the rank chosen before, or 0, and the answer as it is now."""
        for domain, _ in choice.items if choice else ():
            self._domain(domain)
        cell = await self.counts.counted_as(answer.cell)
        before = await self._ledger.put(answer.answer_id, choice, cell, request)
        if before is None or (settled := await self._settle(answer.answer_id)) is None:
            raise no_such_answer(answer.answer_id)
        return before, settled

    async def gave_way(self, answer: SavedAnswer) -> dict[str, bool]:
        """Say for each member of a saved group who had a say whether the choice is no favourite."""
        if (choice := answer.chosen.choice) is None:
            return {}
        page = answer if choice.page_id == answer.answer_id else await self._history.read(choice.page_id)
        favourites = page.favourites if page else {}
        return {
            each: choice.place not in favourites[each] for each in answer.member_ids if each in favourites
        }

    async def retry_forever(self) -> None:
        """Finish the choices that have waited a whole round, as a crash or an outage leaves them."""
        seen: set[str] = set()
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            with suppress(CdgrsError):
                earlier, seen = seen, await self._ledger.unsettled()
                for answer_id in () if self._follower.state.unfinished_loads else earlier & seen:
                    with suppress(CdgrsError):
                        await self._settle(answer_id)

    async def _settle(self, answer_id: str) -> SavedAnswer | None:
        answer = await self._history.read(answer_id)
        while answer and answer.chosen.version:
            await self._carry_out(answer, answer.member_ids, answer.chosen.choice)
            done, answer = answer, await self._history.read(answer_id)
            if answer and (gone := sorted(set(done.member_ids) - set(answer.member_ids))):
                await self._carry_out(done, gone, None)  # They were erased, or merged, meanwhile.
            elif answer and await self._ledger.settle(answer_id, done.chosen.version):
                return done
        if answer is None:
            await self._ledger.settle(answer_id, 0)
        return answer

    async def _carry_out(self, answer: SavedAnswer, member_ids: Sequence[str], choice: Choice | None) -> None:
        """The credit goes before the visit, which would change who the members' neighbours are."""
        items = choice.items if choice else ()
        credit = CreditChoiceRequest(user_ids=member_ids, answer_id=answer.answer_id)
        for domain, item_id in items:
            credit.items.add(domain=domain, item_id=item_id)

        def visit(item_id: str) -> Visit:
            made = Visit(member_ids=member_ids, item_id=item_id, visit_id=f"choice-{answer.answer_id}")
            made.timestamp.FromMicroseconds(choice.micros if choice else 0)
            return made

        async with self._invalidator.announcing(member_ids):
            for domain, item_id in set(answer.chosen.tried) - set(items):
                delete = DeleteVisitRequest(domain=domain, visit=visit(item_id))
                await self._domain(domain).call("DeleteVisit", delete)
            await self._backends.aggregator.call("CreditChoice", credit)
            for domain, item_id in items:
                put = PutVisitsRequest(
                    domain=domain, visits=[visit(item_id)], request_id=secrets.token_hex(12)
                )
                await self._domain(domain).call("PutVisits", put)
        if answer.group_id:
            await self._note_turns(answer, await self.gave_way(answer) if choice else {})

    async def _note_turns(self, answer: SavedAnswer, gave_way: dict[str, bool]) -> None:
        journal, group_id = self._follower.journal, answer.group_id
        if group_id in (directory := await self._follower.certain()).groups.rows:
            await journal.write([directory.turns_of(group_id).noting(answer.answer_id, gave_way)])
            if group_id not in (await self._follower.certain()).groups.rows:  # It was deleted meanwhile.
                await journal.write([Change(TURNS, group_id, drop=True)])

    def _domain(self, name: str) -> Backend:
        if name not in self._backends.domains:
            raise not_ready(f"that answer has the domain {quote(name)}, which this cluster does not serve")
        return self._backends.domains[name]
