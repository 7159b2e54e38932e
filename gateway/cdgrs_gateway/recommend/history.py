"""Saved answers, bounded by age and count. Key names hold only the keys of users and groups."""

import asyncio
import re
import secrets
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple

import msgpack

from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs.storage.failures import RedisFullError
from cdgrs.storage.store import Store
from cdgrs_gateway.recommend.write_behind import DELAY_SECONDS, WriteBehind

_ID = re.compile(r"[0-9a-f]{28}")
_TIME_DIGITS = 14
_YOUNG_SECONDS = 2.0
_EXPIRE_EVERY_SECONDS = 60
_ANSWERS_A_READ = 50  # One can take 280 kB.
_ITEMS_A_MEMBER = 20  # Saving so many item ids costs about as much as indexing one member.
_CHANGE = files(__package__).joinpath("history.lua").read_text()


class SavedAnswer(NamedTuple):
    answer_id: str
    domain: str
    member_ids: Sequence[str]
    group_id: str
    item_ids: Sequence[str]
    asked: float = 0.0  # A member who was erased after this time is not saved.

    @property
    def micros(self) -> int:
        """When it was given, since 1970."""
        return _micros_of(self.answer_id)


class AnswerHistory(WriteBehind[SavedAnswer]):
    def __init__(self, store: Store, keep_seconds: float, keep_answers: int) -> None:
        super().__init__()
        self._store = store
        self._keep_seconds = keep_seconds
        self._keep_answers = keep_answers

    def save(
        self, domain: str, member_ids: Sequence[str], group_id: str, item_ids: Sequence[str], asked: float
    ) -> str:
        """Note an answer and return its id."""
        answer_id = _id_prefix(time.time()) + secrets.token_hex(7)
        self._add(SavedAnswer(answer_id, domain, member_ids, group_id, item_ids, asked))
        return answer_id

    async def find(self, answer_id: str) -> SavedAnswer | None:
        """Return an answer. A young one may still be on its way from another replica, and is waited for."""
        if not _ID.fullmatch(answer_id) or answer_id < self._oldest_id():
            return None
        for answer in reversed(self._waiting):
            if answer.answer_id == answer_id:
                return answer
        while not (found := await self._read([answer_id])):
            if abs(time.time() - _micros_of(answer_id) / 1e6) > _YOUNG_SECONDS:
                if await self._store.is_full():  # That may be why it was not saved.
                    raise RedisFullError
                return None
            await asyncio.sleep(DELAY_SECONDS / 4)
        return found[0]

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
        entries = [
            (a.answer_id, _owners(a), msgpack.packb([a.domain, a.group_id, a.item_ids]), a.asked)
            for a in save
        ]
        packed = msgpack.packb(entries, use_bin_type=False)
        arguments = (self._store.prefix, packed, forget, self._oldest_id(), most, time.time())
        return await self._store.run(_CHANGE, *arguments, _user(heir_id), heir_id, even_if_full=not save)

    async def _read(self, answer_ids: list[str]) -> list[SavedAnswer]:
        keys = [f"{self._store.prefix}answer:{each}" for each in answer_ids]
        async with self._store.reaching():
            found = await self._store.redis.mget(keys) if keys else []
        return [_decode(answer_id, each) for answer_id, each in zip(answer_ids, found, strict=True) if each]

    def _oldest_id(self) -> str:
        return _id_prefix(time.time() - self._keep_seconds)


def _id_prefix(seconds: float) -> str:
    return f"{int(seconds * 1e6):0{_TIME_DIGITS}x}"


def _micros_of(answer_id: str) -> int:
    return int(answer_id[:_TIME_DIGITS], 16)


def _decode(answer_id: str, stored: bytes) -> SavedAnswer:
    owners, rest = msgpack.unpackb(stored, raw=True)
    domain, group_id, item_ids = msgpack.unpackb(rest)
    return SavedAnswer(
        answer_id, domain, [user_id.decode() for _, user_id in owners if user_id], group_id, item_ids
    )


def _owners(answer: SavedAnswer) -> list[tuple[str, str]]:
    members = [(_user(user_id), user_id) for user_id in answer.member_ids]
    return [*members, (_group(answer.group_id), "")] if answer.group_id else members


def _user(user_id: str) -> str:
    return f"user:{key_of(user_id):016x}"


def _group(group_id: str) -> str:
    return f"group:{key_of(group_id):016x}"
