"""How a backup holds a store: one msgpack stream of the format, then an entry for each key."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

import msgpack

from cdgrs.errors import invalid
from cdgrs.storage.store import FORMAT_VERSION, Store

_CHUNK_BYTES = 2**20
_NOT_DUMPED = (b"format", b"head", b"log", b"lease", b"blob:", b"receipt:", b"local:")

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
    """Yield the store in chunks.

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


def check_format(first_chunk: bytes) -> None:
    """Refuse a dump that another version wrote."""
    if not first_chunk.startswith(msgpack.packb(FORMAT_VERSION)):
        raise invalid("part", "the backup has a format that this version does not read")


class DumpReader:
    """Turns a dump's chunks, in their order, into the commands that write its keys under a prefix."""

    def __init__(self, prefix: str) -> None:
        self.keys_read = 0
        self._prefix = prefix.encode()
        self._entries = msgpack.Unpacker(max_buffer_size=0)

    def queue(self, chunk: bytes, writes: Any) -> None:
        """Add to a pipeline the commands for each entry that ends in this chunk."""
        self._entries.feed(chunk)
        try:
            for entry in self._entries:
                if entry != FORMAT_VERSION:
                    _queue(writes, self._prefix, *entry)
                    self.keys_read += 1
        except (ValueError, TypeError, KeyError):
            raise invalid("part", "the backup is damaged") from None


def _queue(writes: Any, prefix: bytes, name: bytes, kind: bytes, expiry: int, values: list[bytes]) -> None:
    key = prefix + name
    if kind != b"set":  # An index goes on listing what the store has already, such as an unfinished erasure.
        writes.delete(key)
    # ZADD takes a score before its member, the reverse of how they are read.
    writes.execute_command(_WRITERS[kind], key, *(values[::-1] if kind == b"zset" else values))
    if expiry > 0:
        writes.pexpireat(key, expiry)
