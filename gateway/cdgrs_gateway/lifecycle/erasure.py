"""Erasing a user from every service, and then from Redis's files.

An erasure is a record whose fields are the services that have yet to forget the user. The write that
drops it makes a compaction record, which has no user id and whose fields are the stores that have yet
to be rewritten. Any replica takes up either kind, so an erasure outlives any crash or outage.
"""

import asyncio
import secrets
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakValueDictionary

from cdgrs.errors import CdgrsError
from cdgrs.names import AGGREGATOR, GATEWAY, REDIS
from cdgrs.storage import upkeep
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change
from cdgrs.v1.store_service_pb2 import CompactStoreRequest, ForgetUserRequest
from cdgrs_gateway import metrics
from cdgrs_gateway.backends import Backends, ask_each
from cdgrs_gateway.people.directory import COMPACTION, ERASURE, GROUP, PROFILE, Directory, members_change
from cdgrs_gateway.recommend.history import AnswerHistory
from cdgrs_gateway.recommend.invalidation import Invalidator

_RETRY_SECONDS = 1.0
_FORGET_SECONDS = 120
_COMPACT_SECONDS = 600


class Eraser:
    def __init__(
        self,
        backends: Backends,
        follower: Follower[Directory],
        history: AnswerHistory,
        invalidator: Invalidator,
    ) -> None:
        self._backends = backends
        self._follower = follower
        self._journal = follower.journal
        self._history = history
        self._invalidator = invalidator
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        metrics.PENDING_ERASURES.set_function(lambda: len(follower.state.chores))

    async def erase(self, user_id: str) -> list[str]:
        """Begin an erasure, take it as far as it goes, and return the services that it waits for."""
        await self._journal.write([_waiting_for(ERASURE, user_id, [*self._backends.all, GATEWAY])])
        return await self._take_up(ERASURE, user_id)

    async def retry_forever(self) -> None:
        """Take up what has waited a whole round, and so is unlikely to be in another replica's hands."""
        while True:
            seen = set(self._follower.state.chores)
            await asyncio.sleep(_RETRY_SECONDS)
            for (kind, key), name in list(self._follower.state.chores.items()):
                if (kind, key) in seen and name not in self._locks:
                    await self._take_up(kind, name)

    async def _take_up(self, kind: str, name: str) -> list[str]:
        async with self._locks.setdefault(name, asyncio.Lock()):
            try:
                waiting = set((await self._journal.get(kind, name)).payloads())
                # A service that is no longer configured cannot be asked.
                waiting &= {*self._backends.all, GATEWAY}
                return sorted(await (self._forget if kind == ERASURE else self._compact)(name, waiting))
            except CdgrsError:
                return [REDIS]

    async def _forget(self, user_id: str, waiting: set[str]) -> set[str]:
        if GATEWAY in waiting:
            await self._forget_here(user_id)
        request = ForgetUserRequest(user_id=user_id)
        done = waiting & {GATEWAY}
        domains = [backend for name, backend in self._backends.domains.items() if name in waiting]
        replies = await ask_each(domains, "ForgetUser", request, timeout=_FORGET_SECONDS)
        done |= {name for name, reply in replies.items() if reply is not None}
        left = waiting - done
        # The aggregator learns from the domains, so it forgets again after the last of them.
        if done or AGGREGATOR in waiting:
            replies = await ask_each(
                [self._backends.aggregator], "ForgetUser", request, timeout=_FORGET_SECONDS
            )
            left = left | {AGGREGATOR} if replies[AGGREGATOR] is None else left - {AGGREGATOR}
        if left != waiting:
            self._invalidator.changed()
        if left:
            if left != waiting:
                await self._journal.write([_waiting_for(ERASURE, user_id, left - waiting, waiting - left)])
            return left
        compaction = secrets.token_hex(8)
        stores = [*self._backends.all, GATEWAY]
        await self._journal.write(
            [Change(ERASURE, user_id, drop=True), _waiting_for(COMPACTION, compaction, stores)]
        )
        return set(await self._take_up(COMPACTION, compaction))

    async def _forget_here(self, user_id: str) -> None:
        directory = await self._follower.certain()
        changes = [Change(PROFILE, user_id, drop=True)]
        for group_id in directory.group_ids_of(user_id):
            alone = len(directory.groups.rows[group_id].member_ids) == 1
            changes.append(
                Change(GROUP, group_id, drop=True) if alone else members_change(group_id, (), [user_id])
            )
        await self._journal.write(changes)
        await self._history.forget(user_id)

    async def _compact(self, name: str, waiting: set[str]) -> set[str]:
        """Stores that share a Redis are asked at once, so that they can share one rewrite."""

        async def here() -> bool:
            if GATEWAY in waiting:
                with suppress(CdgrsError):
                    await upkeep.compact(self._journal.store)
                    return True
            return False

        backends = [backend for service, backend in self._backends.all.items() if service in waiting]
        replies, done_here = await asyncio.gather(
            ask_each(backends, "CompactStore", CompactStoreRequest(), timeout=_COMPACT_SECONDS), here()
        )
        done = {service for service, reply in replies.items() if reply is not None}
        done |= {GATEWAY} if done_here else set()
        if done or not waiting:
            await self._journal.write([Change(COMPACTION, name, remove=sorted(done), drop=done == waiting)])
        return waiting - done


def _waiting_for(kind: str, name: str, services: Iterable[str], no_longer: Iterable[str] = ()) -> Change:
    fields = sorted(services)
    return Change(kind, name, fields, [NOW] * len(fields), sorted(no_longer))
