"""Saved answers, bounded by age and count. Key names hold only the keys of users and groups."""

import asyncio
import secrets
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files

import msgpack

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_found
from cdgrs.keys import key_of
from cdgrs.outcome_cells import OTHER_LABELS
from cdgrs.storage.failures import RedisFullError
from cdgrs.storage.store import Store
from cdgrs_gateway.recommend.saved_answer import (
    AnswerDetails,
    ChoiceState,
    SavedAnswer,
    id_prefix,
    is_answer_id,
    micros_of,
)
from cdgrs_gateway.recommend.write_behind import DELAY_SECONDS, WriteBehind

_YOUNG_SECONDS = 2.0
_EXPIRE_EVERY_SECONDS = 60
_ANSWERS_A_READ = 50  # One can take 280 kB.
_ITEMS_A_MEMBER = 20  # Saving so many item ids costs about as much as indexing one member.
_NO_DETAILS = AnswerDetails()
_CHANGE = files(__package__).joinpath("history.lua").read_text()


class AnswerHistory(WriteBehind[SavedAnswer]):
    def __init__(self, store: Store, keep_seconds: float, keep_answers: int) -> None:
        super().__init__()
        self._store = store
        self._keep_seconds = keep_seconds
        self._keep_answers = keep_answers

    def save(
        self,
        domain: str,
        member_ids: Sequence[str],
        group_id: str,
        item_ids: Sequence[str],
        asked: float,
        details: AnswerDetails = _NO_DETAILS,
        favourites: Mapping[str, Sequence[int]] | None = None,
    ) -> str:
        """Note an answer and return its id."""
        answer_id = id_prefix(time.time()) + secrets.token_hex(7)
        self._add(
            SavedAnswer(answer_id, domain, member_ids, group_id, item_ids, asked, details, favourites or {})
        )
        return answer_id

    async def find(self, answer_id: str) -> SavedAnswer | None:
        """Return an answer. A young one may still be on its way from another replica, and is waited for."""
        if not is_answer_id(answer_id) or answer_id < self._oldest_id():
            return None
        for answer in reversed(self._waiting):
            if answer.answer_id == answer_id:
                return answer
        while not (found := await self._read([answer_id])):
            if abs(time.time() - micros_of(answer_id) / 1e6) > _YOUNG_SECONDS:
                if await self._store.is_full():  # That may be why it was not saved.
                    raise RedisFullError
                return None
            await asyncio.sleep(DELAY_SECONDS / 4)
        return found[0]

    async def stored(self, answer_id: str) -> SavedAnswer:
        """Return an answer once it is in Redis, and so is counted. Refuse an id that names none."""
        if any(answer.answer_id == answer_id for answer in self._waiting):
            await self.flush()
        if (answer := await self.find(answer_id)) is None:
            raise no_such_answer(answer_id)
        return answer

    async def read(self, answer_id: str) -> SavedAnswer | None:
        """Return an answer as Redis has it now."""
        return next(iter(await self._read([answer_id])), None)

    async def oldest_first(self) -> AsyncIterator[SavedAnswer]:
        """Yield every answer that was given before this call."""
        await self.flush()
        start, end = f"[{self._oldest_id()}", f"({id_prefix(time.time())}"
        while True:
            async with self._store.reaching():
                found = await self._store.redis.zrangebylex(
                    self._store.prefix + "answers", start, end, 0, _ANSWERS_A_READ
                )
            for answer in await self._read([answer_id.decode() for answer_id in found]):
                yield answer
            if len(found) < _ANSWERS_A_READ:
                return
            start = f"({found[-1].decode()}"

    async def newest_first(
        self, user_id: str = "", group_id: str = "", before: str = ""
    ) -> AsyncIterator[SavedAnswer]:
        """Yield the answers of a user or else of a saved group, from the one before an answer id."""
        await self.flush()
        key = f"{self._store.prefix}answers:{_user(user_id) if user_id else _group(group_id)}"
        while True:
            async with self._store.reaching():
                found = await self._store.redis.zrevrangebylex(
                    key, f"({before}" if before else "+", f"[{self._oldest_id()}", 0, _ANSWERS_A_READ
                )
            answer_ids = [answer_id.decode() for answer_id in found]
            for answer in await self._read(answer_ids):
                yield answer
            if len(answer_ids) < _ANSWERS_A_READ:
                return
            before = answer_ids[-1]

    async def forget(self, user_id: str) -> None:
        """Take a user out of every answer. The other members keep theirs."""
        await self.flush()
        while await self._change([], self._keep_answers, _user(user_id)):
            pass

    async def hand_over(self, from_id: str, into_id: str) -> int:
        """Put one user in another's place in every answer, and return how many there were."""
        await self.flush()
        total = 0
        while count := await self._change([], self._keep_answers, _user(from_id), into_id):
            total += count
        return total

    async def clear(self) -> None:
        await self.flush()
        await self._expire(0)

    async def expire_forever(self) -> None:
        """Remove old answers even when no new ones come."""
        while True:
            await asyncio.sleep(min(_EXPIRE_EVERY_SECONDS, max(self._keep_seconds, 1)))
            with suppress(CdgrsError):
                await self._expire(self._keep_answers)

    async def _expire(self, most: int) -> None:
        while await self._change([], most) > 0:
            pass

    def _cost(self, entry: SavedAnswer) -> int:
        return len(entry.member_ids) + len(entry.item_ids) // _ITEMS_A_MEMBER

    async def _write(self, entries: list[SavedAnswer]) -> None:
        # Kept waiting, they would hold up exports and erasures, and outlive the mark of an erased member.
        with suppress(RedisFullError):
            await self._change(entries, self._keep_answers)

    async def _change(self, save: list[SavedAnswer], most: int, forget: str = "", heir_id: str = "") -> int:
        packed = msgpack.packb([_entry(answer) for answer in save], use_bin_type=False)
        arguments = (self._store.prefix, packed, forget, self._oldest_id(), most, time.time())
        heir, labels = (_user(heir_id), heir_id), (limits.LABELS_A_DAY, OTHER_LABELS)
        return await self._store.run(_CHANGE, *arguments, *heir, *labels, even_if_full=not save)

    async def _read(self, answer_ids: list[str]) -> list[SavedAnswer]:
        found = zip(answer_ids, await self._get("answer", answer_ids), strict=True)
        answers = [_decode(answer_id, each) for answer_id, each in found if each]
        choices = await self._get("choice", [answer.first_id for answer in answers])
        return [
            answer._replace(chosen=ChoiceState.decode(choice)) if choice else answer
            for answer, choice in zip(answers, choices, strict=True)
        ]

    async def _get(self, kind: str, answer_ids: list[str]) -> list[bytes | None]:
        keys = [f"{self._store.prefix}{kind}:{each}" for each in answer_ids]
        async with self._store.reaching():
            return await self._store.redis.mget(keys) if keys else []

    def _oldest_id(self) -> str:
        return id_prefix(time.time() - self._keep_seconds)


def no_such_answer(answer_id: str) -> CdgrsError:
    return not_found("answer_id", f"there is no answer {quote(answer_id)}; it may have expired")


def _entry(answer: SavedAnswer) -> tuple[object, ...]:
    """Return an answer as history.lua takes it. A member's favourites lie with their id, and go with it."""
    owners: list[tuple[object, ...]] = [
        (_user(each), each, answer.favourites[each]) if each in answer.favourites else (_user(each), each)
        for each in answer.member_ids
    ]
    if answer.group_id:
        owners.append((_group(answer.group_id), ""))
    rest = msgpack.packb([answer.domain, answer.group_id, answer.item_ids, *answer.details])
    cell = None if answer.details.first_id else answer.cell  # All pages are one answer.
    return answer.answer_id, owners, rest, answer.asked, cell or False


def _decode(answer_id: str, stored: bytes) -> SavedAnswer:
    owners, rest = msgpack.unpackb(stored, raw=True)
    domain, group_id, item_ids, *kept = msgpack.unpackb(rest)
    details = AnswerDetails(*kept)
    return SavedAnswer(
        answer_id,
        domain,
        [owner[1].decode() for owner in owners if owner[1]],
        group_id,
        item_ids,
        details=details._replace(plans=[[(each[0], each[1]) for each in plan] for plan in details.plans]),
        favourites={user_id.decode(): places[0] for _, user_id, *places in owners if places},
    )


def _user(user_id: str) -> str:
    return f"user:{key_of(user_id):016x}"


def _group(group_id: str) -> str:
    return f"group:{key_of(group_id):016x}"
