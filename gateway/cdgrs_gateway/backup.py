"""A backup is a header, each store's dump in turn, and a checksum of it all."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from typing import IO

import msgpack
from xxhash import xxh3_128

from cdgrs.checks import quote
from cdgrs.errors import invalid, not_ready, unavailable
from cdgrs.names import GATEWAY
from cdgrs.storage import upkeep
from cdgrs.v1.aggregator_service_pb2 import DescribeRefreshRequest
from cdgrs.v1.domain_service_pb2 import DescribeDomainRequest
from cdgrs.v1.store_service_pb2 import DumpStoreRequest, LoadStoreRequest
from cdgrs_gateway.directory import GROUP, PROFILE
from cdgrs_gateway.parts import Parts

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
    """Fill an empty cluster. Nothing is written until the whole backup has arrived and proved sound."""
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
    """Also fail now, rather than halfway, if a service is away."""
    await parts.backends.aggregator.call("DescribeRefresh", DescribeRefreshRequest())
    directory = await parts.follower.current()
    filled = [GATEWAY] if directory.profiles.rows or directory.groups.rows else []
    for name, backend in parts.backends.domains.items():
        status = (await backend.call("DescribeDomain", DescribeDomainRequest())).status
        if status.stale:
            raise unavailable(f"{name} cannot reach Redis")
        if status.users or status.items:
            filled.append(name)
    if filled:
        raise not_ready(f"there is data in {', '.join(filled)}; restore into an empty cluster")


def _chunks_of(service: str, spool: IO[bytes]) -> Iterator[bytes]:
    spool.seek(0)
    return (chunk for owner, chunk in msgpack.Unpacker(spool) if owner == service)


async def _own_chunks(spool: IO[bytes]) -> AsyncIterator[bytes]:
    for chunk in _chunks_of(GATEWAY, spool):
        yield chunk
