"""A backup is a header, each store's dump in turn, and a checksum of it all."""

import io
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import IO

import msgpack
from xxhash import xxh3_128

from cdgrs.checks import quote
from cdgrs.errors import CdgrsError, invalid, not_ready
from cdgrs.names import GATEWAY
from cdgrs.storage import upkeep
from cdgrs.v1.aggregator_service_pb2 import RunRefreshRequest
from cdgrs.v1.store_service_pb2 import DumpStoreRequest, LoadStoreRequest
from cdgrs_gateway.api.parts import Parts
from cdgrs_gateway.people.directory import GROUP, PROFILE

Piece = tuple[str, bytes]
"""A service's name, and a chunk."""

_HEADER, _CHECKSUM = (GATEWAY, b"cdgrs backup 1"), b"cdgrs checksum "
_SPOOL_IN_MEMORY_BYTES = 32 * 2**20


async def back_up(parts: Parts) -> AsyncIterator[Piece]:
    """Yield the pieces of a backup. It has every write that was acknowledged before it began."""
    yield _HEADER
    checksum = xxh3_128()
    async for service, chunk in _contents(parts):
        checksum.update(msgpack.packb([service, chunk]))
        yield service, chunk
    yield GATEWAY, _CHECKSUM + checksum.digest()


async def restore(parts: Parts, pieces: AsyncIterator[Piece]) -> None:
    """Fill an empty cluster and refresh it. Nothing is written until the whole backup has proved sound."""
    with tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY_BYTES) as spool:
        services = await _receive(pieces, spool)
        if absent := sorted(services - {*parts.backends.all, GATEWAY}):
            raise not_ready(
                f"the backup has the domains {', '.join(map(quote, absent))}, and this cluster does not"
            )
        await _check_empty(parts)
        with parts.invalidator.changing():
            for name, backend in parts.backends.all.items():
                if name in services:
                    requests = (LoadStoreRequest(chunk=chunk) for chunk in _chunks_of(name, spool))
                    await backend.call("LoadStore", requests)
            await parts.history.clear()
            await upkeep.load(parts.follower.journal.store, (PROFILE, GROUP), _own_chunks(spool))
            with suppress(CdgrsError):  # The data is in. A refresh that fails shows in the status.
                await parts.backends.aggregator.call("RunRefresh", RunRefreshRequest(), timeout=None)


async def _contents(parts: Parts) -> AsyncIterator[Piece]:
    await parts.history.flush()
    for name, backend in parts.backends.all.items():
        async for reply in backend.stream("DumpStore", DumpStoreRequest()):
            yield name, reply.chunk
    async for chunk in upkeep.dump(parts.follower.journal.store):
        yield GATEWAY, chunk


async def _receive(pieces: AsyncIterator[Piece], spool: IO[bytes]) -> set[str]:
    """Spool the stores' pieces, and return the services that they belong to."""
    if await anext(pieces, None) != _HEADER:
        raise invalid("part", "this is not the start of a backup")
    checksum, services, whole = xxh3_128(), set(), False
    async for service, chunk in pieces:
        if not (whole := chunk == _CHECKSUM + checksum.digest()):
            packed = msgpack.packb([service, chunk])
            checksum.update(packed)
            services.add(service)
            try:
                spool.write(packed)
            except OSError as error:
                raise not_ready(f"the gateway cannot hold the backup in a temporary file: {error}") from None
    if not whole:
        raise invalid("part", "the backup is damaged or cut short; nothing was restored")
    return services


async def _check_empty(parts: Parts) -> None:
    """Load nothing into each store, so that one that is away or has data fails now rather than halfway."""
    for backend in parts.backends.all.values():
        await backend.call("LoadStore", iter(()))
    await upkeep.load(parts.follower.journal.store, (PROFILE, GROUP), _own_chunks(io.BytesIO()))


def _chunks_of(service: str, spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    return (chunk for owner, chunk in msgpack.Unpacker(spool) if owner == service)


async def _own_chunks(spool: IO[bytes]) -> AsyncIterator[bytes]:
    for chunk in _chunks_of(GATEWAY, spool):
        yield chunk
