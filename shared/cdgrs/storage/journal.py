"""Records in Redis, with a log of which ones changed, so that replicas can follow them.

A record has a kind, a name and fields. It is the hash `<kind>:<key of its name>`, whose empty field
holds the name; so the name is in no key and no log entry, and is gone with the record. Each value
starts with 8 bytes of time, and the newest value of a field wins; a time that is yet to come
holds off no later write.
"""

import secrets
from collections.abc import AsyncIterator, Iterable, Sequence
from hashlib import blake2b
from importlib.resources import files
from typing import Any, NamedTuple

import msgpack
from redis.exceptions import ConnectionError as RedisConnectionError

from cdgrs.errors import unavailable
from cdgrs.keys import key_of
from cdgrs.storage.failover import MASTER_CHANGING
from cdgrs.storage.failures import RedisFullError
from cdgrs.storage.store import Store

NOW = bytes(8)
"""The time that Redis replaces with its own clock. Others are microseconds since 1970, little-endian."""

_FIELDS_A_STEP = 2_000  # Lua passes at most 8,000 arguments to a command.
_RECORDS_A_READ = 200
_ENTRIES_A_READ = 2_000
_HEAD_SECONDS = 1.0
_WRITE = files(__package__).joinpath("write.lua").read_text()
_READ = """
local records = {}
for i = 2, #ARGV do records[i - 1] = redis.call('HGETALL', ARGV[1] .. ARGV[i]) end
return cmsgpack.pack(records)
"""


class Change(NamedTuple):
    """What to do to one record: empty it or remove fields, then set some. With neither, it is only logged."""

    kind: str
    name: str
    fields: Sequence[str] = ()
    values: Sequence[bytes] = ()
    remove: Sequence[str] = ()
    drop: bool = False
    counted: bool = True  # whether its fields are rows of users' data, for Counts and Head.changes
    creates: bool = True  # whether it may make a record that does not exist
    even_if_full: bool = False  # whether a full Redis takes its fields, as it takes any removal


class Record(NamedTuple):
    """A record as it is now. One that does not exist has its key, and no name or fields."""

    kind: str
    key: int
    name: str
    fields: list[bytes]
    values: list[bytes]

    def payloads(self) -> dict[str, bytes]:
        """Return each field's value without its time."""
        return {field.decode(): value[8:] for field, value in zip(self.fields, self.values, strict=True)}


class Version(NamedTuple):
    """The time of the value that a field had when it was read; empty if it had none."""

    slot: str
    field: str
    time: bytes


class Overtaken(Exception):
    """A write was not applied, because a value that it rests on has changed."""


class Counts(NamedTuple):
    """What became of the fields that a write set."""

    stored: int
    replaced: int
    outdated: int


class Receipt(NamedTuple):
    """A write's counts, and the time that it put for NOW."""

    stored: int
    replaced: int
    outdated: int
    stamp: int = 0

    @property
    def counts(self) -> Counts:
        return Counts(self.stored, self.replaced, self.outdated)


class Head(NamedTuple):
    """How far a journal has come.

    Each write leaves a random mark, and logs the one before it. That tells another history from a
    longer one: a restored or emptied store, or a failover that lost the last writes.
    """

    mark: bytes = b""
    sequence: int = 0
    changes: int = 0


class Journal:
    """The records of one store."""

    def __init__(self, store: Store, kinds: Sequence[str]) -> None:
        self.store = store
        self.kinds = kinds
        self._read = store.redis.register_script(_READ)
        self._ask_for_head = ("HMGET", store.prefix + "head", "mark", "sequence", "changes")
        self._watch: Any = None
        self._head_command: list[bytes] = []

    async def write(
        self,
        changes: Iterable[Change],
        request_id: str = "",
        *,
        request: bytes = b"",
        rests_on: Sequence[Version] = (),
    ) -> Counts:
        """Apply all of the changes or none. The same changes with the same request id apply once.

        Changes that were worked out from stored records may differ on a retry, so they are known by
        the `request` that asked for them.
        """
        return (await self._write(list(changes), request_id, request, rests_on)).counts

    async def write_part(self, changes: Sequence[Change], request_id: str, stamp: int) -> Receipt:
        """Write, with `stamp` for NOW unless it is 0."""
        return await self._write(changes, request_id, stamp=stamp)

    async def _write(
        self,
        changes: Sequence[Change],
        request_id: str,
        request: bytes = b"",
        rests_on: Sequence[Version] = (),
        stamp: int = 0,
    ) -> Receipt:
        packed = msgpack.packb([step for change in changes for step in _steps(change)], use_bin_type=False)
        asked = (request or packed) + request_id.encode()
        fingerprint = blake2b(asked, digest_size=16).hexdigest() if request_id else ""
        versions = msgpack.packb(rests_on, use_bin_type=False)
        arguments = (self.store.prefix, packed, fingerprint, secrets.token_hex(8), versions, stamp)
        even_if_full = all(change.even_if_full or not change.fields for change in changes)
        try:
            outcome = await self.store.run(_WRITE, *arguments, even_if_full=even_if_full)
        except RedisFullError:  # That would say that nothing is stored, which is untrue of a repeat.
            async with self.store.reaching():
                if not await self.store.redis.exists(f"{self.store.prefix}receipt:{fingerprint}"):
                    raise
            outcome = await self.store.run(_WRITE, *arguments, even_if_full=True)
        if outcome is None:
            raise Overtaken
        return Receipt(*outcome)

    async def get(self, kind: str, name: str) -> Record:
        """Read one record from Redis."""
        return (await self._fetch([slot_of(kind, name)]))[0]

    async def read(self, slots: Sequence[str]) -> AsyncIterator[list[Record]]:
        """Read records, a few at a time, by the slots that `slots` or `changed` gave."""
        for start in range(0, len(slots), _RECORDS_A_READ):
            yield await self._fetch(slots[start : start + _RECORDS_A_READ])

    async def slots(self, kind: str) -> list[str]:
        """Return the slot of every record of a kind, in order of key."""
        async with self.store.reaching(60):
            found = {
                s async for s in self.store.redis.sscan_iter(f"{self.store.prefix}index:{kind}", count=5000)
            }
        return [f"{kind}:{slot.decode()}" for slot in sorted(found)]

    async def changed(self, since: Head, until: Head) -> list[str] | None:
        """Return the slots that changed between two heads, or None if the log no longer tells."""
        if until.sequence <= since.sequence:
            return None
        slots: dict[str, None] = {}
        for first in range(since.sequence + 1, until.sequence + 1, _ENTRIES_A_READ):
            last = min(first + _ENTRIES_A_READ - 1, until.sequence)
            async with self.store.reaching():
                entries = await self.store.redis.xrange(self.store.prefix + "log", first, last)
            if len(entries) <= last - first:
                return None
            if first == since.sequence + 1 and entries[0][1][b"after"] != since.mark:
                return None
            for _, entry in entries:
                slots |= dict.fromkeys(entry[b"records"].decode().split())
        return list(slots)

    async def changed_since(self, since: Head) -> tuple[Head, list[str] | None]:
        """Return the present head, and what `changed` says of the way there."""
        async with self.store.reaching():
            head = _head(*await self.store.redis.execute_command(*self._ask_for_head))
        return head, [] if head == since else await self.changed(since, head)

    async def head(self) -> Head:
        """Read the head. Every query does, so it keeps a connection; call it from one task at a time."""
        async with self.store.reaching(_HEAD_SECONDS):
            if self._watch is None:
                self._watch = await self.store.redis.connection_pool.get_connection()
                self._head_command = self._watch.pack_command(*self._ask_for_head)
            try:
                return _head(*await self._ask_head())
            except RedisConnectionError:  # The kept connection may be from before a restart.
                return _head(*await self._ask_head())

    async def _ask_head(self) -> Any:
        is_master = self.store.replication.is_master
        if not is_master(self._watch):
            await self._watch.disconnect()
        if not self._watch.is_connected:
            await self._watch.connect()  # Sending would connect too, but without asking Sentinel where to.
            if not is_master(self._watch):
                raise unavailable(MASTER_CHANGING)
        await self._watch.send_packed_command(self._head_command, check_health=False)
        return await self._watch.read_response()

    async def _fetch(self, slots: Sequence[str]) -> list[Record]:
        async with self.store.reaching():
            packed = await self._read(args=[self.store.prefix, *slots])
        return [
            _record(slot, flat) for slot, flat in zip(slots, msgpack.unpackb(packed, raw=True), strict=True)
        ]


def slot_of(kind: str, name: str) -> str:
    """Return where the record of a name lies."""
    return f"{kind}:{key_of(name):016x}"


def read_slot(slot: str) -> tuple[str, int]:
    """Return the kind and the key of a record."""
    kind, _, key = slot.partition(":")
    return kind, int(key, 16)


def _head(mark: bytes | None, sequence: bytes, changes: bytes) -> Head:
    return Head(mark, int(sequence), int(changes)) if mark else Head()


def _steps(change: Change) -> Iterable[tuple[Any, ...]]:
    kind, name, fields, values, remove, drop, counted, creates, _ = change
    slot = f"{key_of(name):016x}"
    for start in range(0, max(len(fields), len(remove), 1), _FIELDS_A_STEP):
        part = slice(start, start + _FIELDS_A_STEP)
        yield (
            kind,
            slot,
            name,
            fields[part],
            values[part],
            remove[part],
            drop and start == 0,
            counted,
            creates,
        )


def _record(slot: str, flat: list[bytes]) -> Record:
    fields, values, name = flat[0::2], flat[1::2], b""
    if fields:
        place = fields.index(b"")
        del fields[place]
        name = values.pop(place)
    return Record(*read_slot(slot), name.decode(), fields, values)
