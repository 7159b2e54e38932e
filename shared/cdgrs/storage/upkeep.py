"""Dumping a store, loading a dump, and clearing removed data out of Redis's files."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Sequence
from typing import Any

import msgpack
from redis.exceptions import ResponseError

from cdgrs.errors import invalid, not_ready
from cdgrs.storage.store import FORMAT_VERSION, Store

_CHUNK_BYTES = 2**20
_NOT_DUMPED = (b"format", b"head", b"log", b"lease", b"blob:", b"receipt:")

# Values are spelt out, rather than DUMPed, so that a backup loads into any Redis or Valkey.
_READ = """
local commands = {string = {'GET'}, hash = {'HGETALL'}, set = {'SMEMBERS'},
                  zset = {'ZRANGE', 0, -1, 'WITHSCORES'}, list = {'LRANGE', 0, -1}}
local found = {}
for _, key in ipairs(KEYS) do
  local kind = redis.call('TYPE', key).ok
  local command = commands[kind]
  if command then
    local value = redis.call(command[1], key, unpack(command, 2))
    found[#found + 1] = {key, kind, redis.call('PEXPIRETIME', key), kind == 'string' and {value} or value}
  end
end
return found
"""
_WRITERS = {b"string": "SET", b"hash": "HSET", b"set": "SADD", b"zset": "ZADD", b"list": "RPUSH"}


async def dump(store: Store, derived_kinds: Sequence[str] = ()) -> AsyncIterator[bytes]:
    """Yield the store as chunks of one msgpack stream: the format, then an entry for each key.

    What a refresh made is left out. It could be caught half replaced, and the next one makes it again.
    """
    derived = [name for kind in derived_kinds for name in (f"{kind}:".encode(), f"index:{kind}".encode())]
    prefix = store.prefix.encode()
    async with store.reaching(300):
        found = {key async for key in store.redis.scan_iter(prefix + b"*", count=5000)}
    keys = sorted(key for key in found if not key.removeprefix(prefix).startswith((*_NOT_DUMPED, *derived)))
    read, data = store.redis.register_script(_READ), bytearray(msgpack.packb(FORMAT_VERSION))
    for start in range(0, len(keys), 200):
        async with store.reaching(60):
            entries = await read(keys=keys[start : start + 200])
        for key, *rest in entries:
            data += msgpack.packb([key.removeprefix(prefix), *rest])
        while len(data) > _CHUNK_BYTES:
            yield bytes(data[:_CHUNK_BYTES])
            del data[:_CHUNK_BYTES]
    yield bytes(data)


async def load(store: Store, user_kinds: Sequence[str], chunks: AsyncIterator[bytes]) -> None:
    """Write a dump into a store that has no record of the given kinds, and have replicas reload.

    Without any chunk, it only checks that.
    """
    async with store.reaching():
        if await store.redis.exists(*(f"{store.prefix}index:{kind}" for kind in user_kinds)):
            raise not_ready(f"there is data in {store.prefix.split(':')[-2]}; restore into an empty cluster")
    entries, version = msgpack.Unpacker(max_buffer_size=0), None
    async for chunk in chunks:
        entries.feed(chunk)
        writes = store.redis.pipeline(transaction=False)
        try:
            version = version or next(entries, None)
            if version != FORMAT_VERSION:
                raise invalid("chunk", "the backup has a format that this version does not read")
            for entry in entries:
                _queue(writes, store.prefix.encode(), *entry)
        except (ValueError, TypeError, KeyError):
            raise invalid("chunk", "the backup is damaged") from None
        async with store.reaching(60):
            await writes.execute()
    if version is None:
        return
    async with store.reaching(), store.redis.pipeline() as writes:
        writes.delete(store.prefix + "log")
        writes.hset(
            store.prefix + "head", mapping={"mark": secrets.token_hex(8), "sequence": 1, "changes": 0}
        )
        await writes.execute()


def _queue(writes: Any, prefix: bytes, name: bytes, kind: bytes, expiry: int, values: list[bytes]) -> None:
    key = prefix + name
    writes.delete(key)
    # ZADD takes a score before its member, the reverse of how they are read.
    writes.execute_command(_WRITERS[kind], key, *(values[::-1] if kind == b"zset" else values))
    if expiry > 0:
        writes.pexpireat(key, expiry)


async def compact(store: Store) -> None:
    """Rewrite the append-only file, and the snapshot if Redis keeps one, from the data as it is now."""
    async with store.reaching(600):
        info = await _when_idle(store)
        if info["aof_enabled"]:
            await _rewrite(store, "BGREWRITEAOF", "aof_last_bgrewrite_status")
        if info["rdb_saves"] or await store.config("save"):
            await _rewrite(store, "BGSAVE", "rdb_last_bgsave_status")


async def _rewrite(store: Store, command: str, status: str) -> None:
    try:
        await store.redis.execute_command(command)
    except ResponseError as error:
        # One that began since Redis was last seen idle does as well.
        if "already in progress" not in str(error):
            raise
    if (await _when_idle(store))[status] != "ok":
        raise not_ready(f"Redis could not finish {command}; see its log")


async def _when_idle(store: Store) -> dict[str, Any]:
    busy = ("aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress")
    while True:
        info = await store.redis.info("persistence")
        if not any(info[flag] for flag in busy):
            return info
        await asyncio.sleep(0.02)
