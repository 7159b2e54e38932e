"""Erasing a user from every store, and then from Redis's files.

An erasure is a record whose fields are the services that have yet to forget the user. The write that
drops it makes a compaction record. Any replica takes up either kind, so an erasure outlives any crash
or outage.
"""

import asyncio
import secrets
from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakValueDictionary

from cdgrs.errors import CdgrsError
from cdgrs.names import AGGREGATOR, REDIS
from cdgrs.storage.compaction import Obstacle
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change
from cdgrs.v1.store_service_pb2 import ForgetUserRequest
from cdgrs_gateway import metrics
from cdgrs_gateway.lifecycle.compactions import Compactions
from cdgrs_gateway.lifecycle.stores import Stores
from cdgrs_gateway.people.directory import (
    COMPACTION,
    ERASURE,
    PROFILE,
    Directory,
    group_removal,
    members_change,
)
from cdgrs_gateway.recommend.history import AnswerHistory
from cdgrs_gateway.recommend.invalidation import Invalidator

Obstacles = dict[str, Obstacle]
"""Why each service that is waited for has not done its part."""

_RETRY_SECONDS = 1.0
_FORGET_SECONDS = 120


class Eraser:
    def __init__(
        self, stores: Stores, follower: Follower[Directory], invalidator: Invalidator, accept_unerased: bool
    ) -> None:
        self._stores = stores
        self._follower = follower
        self._journal = follower.journal
        self._invalidator = invalidator
        self._compactions = Compactions(stores, follower, accept_unerased)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._not_forgotten: Obstacles = {}
        metrics.PENDING_ERASURES.set_function(lambda: len(follower.state.chores))

    @property
    def obstacles(self) -> Obstacles:
        """What the unfinished erasures wait for, as this replica last found."""
        directory = self._follower.state
        in_files = self._compactions.obstacles if directory.chores_of(COMPACTION) else {}
        return in_files | (self._not_forgotten if directory.chores_of(ERASURE) else {})

    async def erase(self, user_id: str) -> Obstacles:
        """Begin an erasure, and take it as far as it goes."""
        services = [*self._stores.served, *await self._stores.unserved(), *await self._stores.out_of_reach()]
        await self._journal.write([_waiting_for(ERASURE, user_id, services)])
        try:
            return await self._forget(user_id) or await self._compactions.take_up()
        except CdgrsError as error:
            return {REDIS: Obstacle.of(error)}

    async def retry_forever(self) -> None:
        """Take up what has waited a whole round, and so is unlikely to be in another replica's hands."""
        while True:
            seen = set(self._follower.state.chores.values())
            await asyncio.sleep(_RETRY_SECONDS)
            directory = self._follower.state
            if directory.unfinished_loads:
                continue
            for user_id in seen.intersection(directory.chores_of(ERASURE)).difference(self._locks):
                with suppress(CdgrsError):
                    await self._forget(user_id)
            if seen.intersection(directory.chores_of(COMPACTION)):
                with suppress(CdgrsError):
                    await self._compactions.take_up()

    async def _forget(self, user_id: str) -> Obstacles:
        """Ask the services that are waited for. After the last of them, record the compaction."""
        async with self._locks.setdefault(user_id, asyncio.Lock()):
            if not (waiting := set((await self._journal.get(ERASURE, user_id)).payloads())):
                return {}
            left = await self._ask(waiting - {AGGREGATOR} - self._stores.retired, user_id)
            # The aggregator learns from the domains, so it forgets again after the last of them.
            if waiting - left.keys():
                left |= await self._ask([AGGREGATOR], user_id)
            if left.keys() != waiting:
                self._invalidator.changed()
                await self._journal.write(await self._progress(user_id, waiting, set(left)))
            self._not_forgotten = left
            return left

    async def _progress(self, user_id: str, waiting: set[str], left: set[str]) -> list[Change]:
        if left:
            return [_waiting_for(ERASURE, user_id, left - waiting, waiting - left)]
        stores = [*self._stores.served, *await self._stores.out_of_reach()]
        return [Change(ERASURE, user_id, drop=True), _waiting_for(COMPACTION, secrets.token_hex(8), stores)]

    async def _ask(self, services: Iterable[str], user_id: str) -> Obstacles:
        left = {}

        async def ask(service: str) -> None:
            try:
                store = await self._stores.find(service)
                await store.call("ForgetUser", ForgetUserRequest(user_id=user_id), timeout=_FORGET_SECONDS)
            except CdgrsError as error:
                left[service] = Obstacle.of(error)

        await asyncio.gather(*map(ask, services))
        return left


async def forget_in_gateway(follower: Follower[Directory], history: AnswerHistory, user_id: str) -> None:
    """Remove a user's profile, and take them out of saved groups, saved answers and turns."""
    directory = await follower.certain()
    changes = [Change(PROFILE, user_id, drop=True)]
    for group_id in directory.group_ids_of(user_id):
        alone = len(directory.groups.rows[group_id].member_ids) == 1
        changes += group_removal(group_id) if alone else [members_change(group_id, (), [user_id])]
    await follower.journal.write(changes)
    await history.forget(user_id)
    # Turns come last, since a choice that is under way writes them from its saved answer.
    if changes := (await follower.certain()).turns_without(user_id):
        await follower.journal.write(changes)


def _waiting_for(kind: str, name: str, services: Iterable[str], no_longer: Iterable[str] = ()) -> Change:
    fields = sorted(set(services))
    return Change(kind, name, fields, [NOW] * len(fields), sorted(no_longer), even_if_full=True)
