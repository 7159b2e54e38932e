"""A refresh's conversation with one replica of each domain, which answers from one snapshot."""

import asyncio
from collections.abc import Mapping
from typing import Any

import grpc
import numpy as np

from cdgrs.context_wire import (
    read_counts,
    read_keys,
    read_neighborhoods,
    write_context,
    write_floats,
    write_peers,
)
from cdgrs.errors import CdgrsError
from cdgrs.user_context import Neighborhoods, PeerLists, UserContext
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON
from cdgrs_aggregator.domains import Domains


class Sessions:
    def __init__(self, streams: Mapping[str, Any]) -> None:
        self._streams = streams

    @classmethod
    def open(cls, domains: Domains) -> "Sessions":
        return cls({name: domains[name].Rebuild() for name in domains.names})

    def without(self, name: str) -> "Sessions":
        """Return the sessions of the other domains."""
        return Sessions({other: stream for other, stream in self._streams.items() if other != name})

    async def begin(self) -> dict[str, pb.RebuildResponse]:
        return await self._ask_all(pb.RebuildRequest())

    async def describe(self, keys: np.ndarray) -> dict[str, Neighborhoods]:
        step = pb.GetNeighborhoodRequest(user_keys=keys.tobytes(), detail=DETAIL_PEARSON)
        replies = await self._ask_all(pb.RebuildRequest(describe=step))
        return {name: read_neighborhoods(reply.neighborhoods) for name, reply in replies.items()}

    async def count_shared(self, keys: np.ndarray, peers: PeerLists) -> np.ndarray:
        """Return the number of items that each pair has both rated, over these domains."""
        step = pb.CountShared(user_keys=keys.tobytes(), peers=write_peers(peers))
        replies = await self._ask_all(pb.RebuildRequest(count_shared=step))
        return sum(
            (read_counts(r.shared_counts) for r in replies.values()), np.zeros(len(peers.keys), np.int32)
        )

    async def hold_out(self, name: str, everyone: UserContext) -> np.ndarray:
        """Give a domain what the others tell about its users, and return whom it will hold out."""
        return read_keys(
            (await self._ask(name, pb.RebuildRequest(hold_out=write_context(everyone)))).held_out_keys
        )

    async def fit(self, name: str, generation: int, trusted: PeerLists, reputations: np.ndarray) -> None:
        step = pb.Fit(
            generation=generation, trusted=write_peers(trusted), reputations=write_floats(reputations)
        )
        await self._ask(name, pb.RebuildRequest(fit=step))

    async def _ask_all(self, request: pb.RebuildRequest) -> dict[str, pb.RebuildResponse]:
        replies = await asyncio.gather(*(self._ask(name, request) for name in self._streams))
        return dict(zip(self._streams, replies, strict=True))

    async def _ask(self, name: str, request: pb.RebuildRequest) -> pb.RebuildResponse:
        stream = self._streams[name]
        try:
            await stream.write(request)
            return await stream.read()
        except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
            down = await stream.code() != grpc.StatusCode.FAILED_PRECONDITION
            code = grpc.StatusCode.UNAVAILABLE if down else grpc.StatusCode.FAILED_PRECONDITION
            raise CdgrsError(code, f"the refresh failed in {name}: {await stream.details()}") from None
