"""Filling an empty cluster from a backup, in a way that can be interrupted at any point and run again.

Each attempt is a load with an id. The gateway's restore record lists the loads that have not ended, and
while it exists the cluster takes no calls on data. Chunks are staged in their own stores' Redis, and
become data only once the whole backup has proved sound.
"""

import asyncio
import re
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from typing import Protocol

from grpc import StatusCode

from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, not_ready
from cdgrs.names import DOMAIN_NAME, RESERVED
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change
from cdgrs.v1 import store_service_pb2 as pb
from cdgrs.v1.aggregator_service_pb2 import RunRefreshRequest
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.lifecycle.backup import UNSERVED, Piece, check_header, dumps_in
from cdgrs_gateway.lifecycle.stores import AnyStore, Stores
from cdgrs_gateway.people.directory import RESTORE, Directory
from cdgrs_gateway.recommend.history import AnswerHistory
from cdgrs_gateway.recommend.invalidation import Invalidator

_NOTICE_SECONDS = 0.6  # Other gateways read the restore record within a quarter of a second.
_INTERRUPTIONS = (StatusCode.UNAVAILABLE, StatusCode.ABORTED)


class Restorable(Protocol):
    """The parts of a gateway that a restore works with."""

    backends: Backends
    follower: Follower[Directory]
    invalidator: Invalidator
    history: AnswerHistory
    stores: Stores


async def restore(parts: Restorable, pieces: AsyncIterator[Piece]) -> None:
    """Fill the cluster and refresh it. What an unfinished restore loaded is replaced."""
    await check_header(pieces)
    load = Load(parts, await _all_stores(parts), (await parts.follower.certain()).unfinished_loads)
    await load.begin()
    try:
        await asyncio.gather(load.stage(dumps_in(pieces)), asyncio.sleep(_NOTICE_SECONDS))
        await load.check_empty()
    except CdgrsError as error:
        if error.code not in _INTERRUPTIONS:
            await load.withdraw()
        raise
    with parts.invalidator.changing():
        await parts.history.clear()
        await load.finish()
        with suppress(CdgrsError):  # The data is in. A refresh that fails shows in the status.
            await parts.backends.aggregator.call("RunRefresh", RunRefreshRequest(), timeout=None)
    await load.end()


async def abandon(parts: Restorable) -> None:
    """Remove what an unfinished restore loaded, and nothing else."""
    if not (load_ids := (await parts.follower.certain()).unfinished_loads):
        raise not_ready("there is no unfinished restore")
    with parts.invalidator.changing():
        await _undo((await _all_stores(parts)).values(), load_ids)
        await parts.history.clear()
    await _end(parts, load_ids)


class Load:
    """One attempt at a restore, which takes over from the `earlier` ones."""

    def __init__(self, parts: Restorable, stores: dict[str, AnyStore], earlier: list[str]) -> None:
        self._parts = parts
        self._stores = stores
        self._id = secrets.token_hex(8)
        self._unfinished = [*earlier, self._id]
        self._chunks: Counter[str] = Counter()

    async def check_empty(self) -> None:
        for store in self._stores.values():
            await store.call("CheckEmpty", pb.CheckEmptyRequest(unfinished_load_ids=self._unfinished))

    async def begin(self) -> None:
        """A cluster that holds other data, or has a service away, is refused before it is touched."""
        await self.check_empty()
        for store in self._stores.values():
            await store.call("BeginLoad", pb.BeginLoadRequest(load_id=self._id))
        await _record(self._parts, Change(RESTORE, RESTORE, [self._id], [NOW], counted=False))
        # One that has ended meanwhile left a cluster that takes writes, and its data is not to be replaced.
        self._unfinished = (await self._parts.follower.certain()).unfinished_loads

    async def stage(self, pieces: AsyncIterator[Piece]) -> None:
        absent = set()
        async for service, chunk in pieces:
            name = service.removeprefix(UNSERVED)
            if name not in self._stores and name != service and _is_domain_name(name):
                self._stores[name] = self._parts.stores.beside_own(name)
                await self._stores[name].call("BeginLoad", pb.BeginLoadRequest(load_id=self._id))
            # A domain that was served must be served here too.
            if name not in (self._parts.stores.served if name == service else self._stores):
                absent.add(name)
            elif not absent:
                request = pb.StageChunkRequest(load_id=self._id, number=self._chunks[name], chunk=chunk)
                await self._stores[name].call("StageChunk", request)
                self._chunks[name] += 1
        if absent:
            names = ", ".join(map(quote, sorted(absent)))
            raise not_ready(f"the backup has the domains {names}, and this cluster does not")

    async def withdraw(self) -> None:
        """Leave the cluster as this load found it."""
        await _undo(self._stores.values(), [self._id])
        await _end(self._parts, [self._id])

    async def finish(self) -> None:
        for name, store in self._stores.items():
            request = pb.FinishLoadRequest(
                load_id=self._id, chunks=self._chunks[name], unfinished_load_ids=self._unfinished
            )
            await store.call("FinishLoad", request, timeout=None)

    async def end(self) -> None:
        """Open the cluster, unless a later load is about to replace its data."""
        listed = set((await self._parts.follower.certain()).unfinished_loads)
        if self._id not in listed or not listed.issubset(self._unfinished):
            raise CdgrsError(StatusCode.ABORTED, "this restore was given up, or another took over")
        await _end(self._parts, self._unfinished)


async def _all_stores(parts: Restorable) -> dict[str, AnyStore]:
    return {**await parts.stores.unserved(), **parts.stores.served}


async def _undo(stores: Iterable[AnyStore], load_ids: list[str]) -> None:
    for store in stores:
        await store.call("UndoLoads", pb.UndoLoadsRequest(load_ids=load_ids), timeout=None)


async def _end(parts: Restorable, load_ids: list[str]) -> None:
    await _record(parts, Change(RESTORE, RESTORE, remove=load_ids, counted=False))


async def _record(parts: Restorable, change: Change) -> None:
    await parts.follower.journal.write([change])
    await parts.follower.current()


def _is_domain_name(name: str) -> bool:
    return bool(re.fullmatch(DOMAIN_NAME, name)) and name not in RESERVED
