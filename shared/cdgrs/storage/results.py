"""What a refresh stores. It is a cache: one that cannot be read is set aside, and the next makes it again."""

import logging
import struct
import zlib
from dataclasses import dataclass
from typing import Generic, TypeVar

from cdgrs.storage.packing import pack, unpack
from cdgrs.storage.store import Store

log = logging.getLogger(__name__)

T = TypeVar("T")

_HEADER = struct.Struct("<cHI")  # the mark, the version, and the CRC-32 of the rest
_MARK = b"\xc1"  # No msgpack value starts with this byte.
_VERSION_WITHOUT_HEADER = 1


@dataclass(frozen=True)
class StoredResult(Generic[T]):
    """A dataclass that is stored once for each generation. Raise `version` when its meaning changes."""

    name: str
    kind: type[T]
    version: int

    async def put(self, store: Store, generation: int, value: T) -> None:
        await store.put_blob(self._blob(generation), self._write(value))

    async def replace(self, store: Store, generation: int, value: T) -> None:
        """Put a value in place of one that is being served, with no moment at which neither is whole."""
        name = self._blob(generation)
        await store.put_blob(f"{name}:new", self._write(value))
        await store.rename_blob(f"{name}:new", name)

    async def get(self, store: Store, generation: int) -> T | None:
        """Return None for one that is missing, damaged or of another version. An outage still raises."""
        data = await store.get_blob(self._blob(generation))
        try:
            return self._read(data)
        except Exception as error:  # Damage can make a decoder raise anything.
            log.warning("%s is set aside until the next refresh: %r", self._blob(generation), error)
            return None

    async def drop(self, store: Store, generation: int) -> None:
        await store.drop_blob(self._blob(generation))

    async def drop_all(self, store: Store, but: int | None) -> None:
        """Drop those that a failed refresh or a crash has left behind, too."""
        for name in await store.blob_names(f"{self.name}:"):
            if but is None or name != self._blob(but):
                await store.drop_blob(name)

    def _write(self, value: T) -> bytes:
        packed = pack(value)
        return _HEADER.pack(_MARK, self.version, zlib.crc32(packed)) + packed

    def _read(self, data: bytes) -> T:
        if not data:
            raise ValueError("it is missing")
        version = _VERSION_WITHOUT_HEADER
        if data.startswith(_MARK):
            (_, version, checksum), data = _HEADER.unpack_from(data), data[_HEADER.size :]
            if checksum != zlib.crc32(data):
                raise ValueError("it is damaged")
        if version != self.version:
            raise ValueError(f"it has version {version}, not {self.version}")
        value = unpack(self.kind, data)
        if not isinstance(value, self.kind):
            raise ValueError(f"it is no {self.kind.__name__}")
        return value

    def _blob(self, generation: int) -> str:
        return f"{self.name}:{generation}"
