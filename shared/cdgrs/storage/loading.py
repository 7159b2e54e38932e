"""Loading a dump into a store, in two steps: staging it beside the data, then making it the data.

| Key              | Holds                                                              |
|------------------|--------------------------------------------------------------------|
| local:staged     | the id of the load that may go on, and its chunks by their numbers |
| local:loaded-by  | the id of the load that filled the store, or began to              |

Users' data is removed only from a store that was empty when a load took it, and only by that load's id.
"""

import secrets
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from grpc import StatusCode
from redis.exceptions import WatchError

from cdgrs.errors import CdgrsError, not_ready
from cdgrs.storage.dump import DumpReader, check_format
from cdgrs.storage.store import FORMAT_VERSION, Store

_LOAD_ID = "load"
_STEP_SECONDS = 60
_RECORDS_A_DELETE = 1_000
# A chunk that is still staged when its load ends is one whose step was lost in a failover.
_RESET_HEAD = f"""
local prefix, mark, changes, staged, load = unpack(ARGV)
if load ~= '' then
  if redis.call('HGET', staged, '{_LOAD_ID}') ~= load or redis.call('HLEN', staged) > 1 then return 0 end
  redis.call('DEL', staged)
end
redis.call('DEL', prefix .. 'log')
redis.call('HSET', prefix .. 'head', 'mark', mark, 'sequence', 1)
redis.call('HINCRBY', prefix .. 'head', 'changes', changes)
return 1
"""


class Loader:
    """A store is empty if it has no record of `user_kinds`. A load replaces those of `count_kinds`."""

    def __init__(self, store: Store, user_kinds: Sequence[str], count_kinds: Sequence[str] = ()) -> None:
        self._store = store
        self._count_kinds = count_kinds
        self._indexes = {kind: f"{store.prefix}index:{kind}" for kind in user_kinds}
        self._staged = store.prefix + "local:staged"
        self._loaded_by = store.prefix + "local:loaded-by"

    async def check_empty(self, unfinished: Sequence[str]) -> None:
        """Refuse if the store has users' data that none of the `unfinished` loads put there."""
        async with self._store.reaching():
            has_data = await self._store.redis.exists(*self._indexes.values())
        if has_data and not await self._is_loaded_by(unfinished):
            owner = self._store.prefix.split(":")[-2]
            raise not_ready(f"there is data in {owner}; restore into an empty cluster")

    async def begin(self, load_id: str) -> None:
        await self._store.write(
            ("DEL", self._staged),
            ("HSET", self._staged, _LOAD_ID, load_id),
            ("SETNX", self._store.prefix + "format", FORMAT_VERSION),  # No service may have opened it yet.
        )

    async def stage(self, load_id: str, number: int, chunk: bytes) -> None:
        if number == 0:
            check_format(chunk)
        async with self._step(load_id) as writes:
            writes.hset(self._staged, number, chunk)

    async def finish(self, load_id: str, chunks: int, unfinished: Sequence[str]) -> None:
        """Replace what `unfinished` loads left. Each chunk goes as its keys come, so Redis holds one copy."""
        await self.check_empty(unfinished)
        await self._remove_data_of(unfinished)
        async with self._step(load_id) as writes:
            writes.set(self._loaded_by, load_id)
        await self._remove(self._count_kinds)
        reader = DumpReader(self._store.prefix)
        for number in range(chunks):
            async with self._step(load_id) as writes:
                if (chunk := await self._store.redis.hget(self._staged, number)) is None:
                    raise _overtaken()
                writes.hdel(self._staged, number)
                reader.queue(chunk, writes)
        await self._have_replicas_reload(reader.keys_read, load_id)

    async def undo(self, load_ids: Sequence[str]) -> None:
        await self._store.write(("DEL", self._staged))
        await self._remove_data_of(load_ids)

    async def _is_loaded_by(self, load_ids: Sequence[str]) -> bool:
        async with self._store.reaching():
            load_id = await self._store.redis.get(self._loaded_by)
        return load_id is not None and load_id.decode() in load_ids

    async def _remove_data_of(self, load_ids: Sequence[str]) -> None:
        if not await self._is_loaded_by(load_ids):
            return
        await self._remove([*self._indexes, *self._count_kinds])
        await self._have_replicas_reload(1)
        await self._store.write(("DEL", self._loaded_by))  # What is written from now on is no load's.

    async def _remove(self, kinds: Sequence[str]) -> None:
        """Records are found by their keys, since a load may have ended before it came to their index."""
        redis, prefix = self._store.redis, self._store.prefix
        async with self._store.reaching(10 * _STEP_SECONDS):
            for kind in kinds:
                keys = [f"{prefix}index:{kind}"] + [
                    k async for k in redis.scan_iter(f"{prefix}{kind}:*", 5000)
                ]
                for start in range(0, len(keys), _RECORDS_A_DELETE):
                    await self._store.write(("DEL", *keys[start : start + _RECORDS_A_DELETE]))

    async def _have_replicas_reload(self, changes: int, ending_load: str = "") -> None:
        arguments = (self._store.prefix, secrets.token_hex(8), changes, self._staged, ending_load)
        if not await self._store.run(_RESET_HEAD, *arguments, even_if_full=True):
            raise _overtaken()

    @asynccontextmanager
    async def _step(self, load_id: str) -> AsyncIterator[Any]:
        """Yield a transaction, and apply it unless another load has begun."""
        async with self._store.reaching(_STEP_SECONDS), self._store.redis.pipeline() as writes:
            try:
                await writes.watch(self._staged)
                if await writes.hget(self._staged, _LOAD_ID) != load_id.encode():
                    raise _overtaken()
                writes.multi()
                yield writes
                await writes.execute()
            except WatchError:
                raise _overtaken() from None


def _overtaken() -> CdgrsError:
    return CdgrsError(StatusCode.ABORTED, "this restore lost its connection to Redis, or another took over")
