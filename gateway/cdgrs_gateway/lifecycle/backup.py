"""A backup is a header, each store's dump in turn, and a checksum of it all."""

from collections.abc import AsyncIterator

import msgpack
from xxhash import xxh3_128

from cdgrs.errors import invalid
from cdgrs.names import GATEWAY
from cdgrs.v1.store_service_pb2 import DumpStoreRequest
from cdgrs_gateway.lifecycle.stores import Stores

Piece = tuple[str, bytes]
"""A service's name, and a chunk."""

UNSERVED = "unserved:"
"""Stands before the name of a domain that the cluster had data of and did not serve."""

_HEADER, _CHECKSUM = (GATEWAY, b"cdgrs backup 1"), b"cdgrs checksum "


async def back_up(stores: Stores) -> AsyncIterator[Piece]:
    """Yield the pieces of a backup. It has every write that was acknowledged before it began."""
    await stores.check_all_in_reach()
    unserved = {UNSERVED + name: store for name, store in (await stores.unserved()).items()}
    yield _HEADER
    checksum = xxh3_128()
    for service, store in {**unserved, **stores.served}.items():
        async for reply in store.stream("DumpStore", DumpStoreRequest()):
            checksum.update(msgpack.packb([service, reply.chunk]))
            yield service, reply.chunk
    yield GATEWAY, _CHECKSUM + checksum.digest()


async def check_header(pieces: AsyncIterator[Piece]) -> None:
    """Take the first piece."""
    if await anext(pieces, None) != _HEADER:
        raise invalid("part", "this is not the start of a backup")


async def dumps_in(pieces: AsyncIterator[Piece]) -> AsyncIterator[Piece]:
    """Yield the stores' pieces, which follow the header. Damage shows only after the last one."""
    checksum, whole = xxh3_128(), False
    async for service, chunk in pieces:
        if not (whole := chunk == _CHECKSUM + checksum.digest()):
            checksum.update(msgpack.packb([service, chunk]))
            yield service, chunk
    if not whole:
        raise invalid("part", "the backup is damaged or cut short; nothing was restored")
