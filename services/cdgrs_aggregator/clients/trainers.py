"""A refresh's conversation with each domain's trainer, which answers from one snapshot."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeVar

import grpc
import numpy as np

from cdgrs import context_wire as wire
from cdgrs.errors import CdgrsError
from cdgrs.runtime.failures import failure_of
from cdgrs.runtime.links import Link
from cdgrs.user_context import DeclaredPeers, ItemSummary, Neighborhoods, PeerLists, Sources, UserContext
from cdgrs.v1 import trainer_service_pb2 as pb
from cdgrs.v1.domain_service_pb2 import GetItemStatsRequest, GetNeighborhoodRequest
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON, DETAIL_TASTE, Detail
from cdgrs.v1.trainer_service_pb2_grpc import TrainerServiceStub
from cdgrs_aggregator.settings import AggregatorSettings

Reply = TypeVar("Reply")


class TrainerError(CdgrsError):
    """A trainer has dropped out of the refresh."""


class DomainSnapshot(NamedTuple):
    """What a trainer tells of its snapshot. The last two have a row for each of `user_keys`."""

    position: bytes
    changes: int
    size: int
    summary: ItemSummary
    user_keys: np.ndarray
    features: np.ndarray
    credibility: np.ndarray


class TrainerClient:
    """One trainer, asked one thing at a time. After a TrainerError, `failure` holds it."""

    def __init__(self, name: str, settings: AggregatorSettings) -> None:
        self.name = name
        self.failure: TrainerError | None = None
        target = settings.trainers.get(name, settings.domains[name])
        self._stream = Link(name, target, settings).stub(TrainerServiceStub).Train()
        self._called = "its trainer" if name in settings.trainers else name
        self._step_seconds = settings.trainer_step_seconds

    async def take_snapshot(self) -> DomainSnapshot:
        taken = (await self._ask(pb.TrainRequest(take_snapshot=pb.TakeSnapshot(domain=self.name)))).snapshot
        keys = wire.read_keys(taken.user_keys)
        stats = await self._ask(pb.TrainRequest(get_item_stats=GetItemStatsRequest(summary=True)))
        summary = wire.read_summary(stats.item_stats.summary)
        features = (await self._describe(keys, DETAIL_TASTE)).features
        return DomainSnapshot(
            taken.position,
            taken.changes,
            taken.size,
            summary,
            keys,
            features,
            wire.read_floats(taken.credibility),
        )

    async def neighborhoods(self, keys: np.ndarray) -> Neighborhoods:
        return await self._describe(keys, DETAIL_PEARSON)

    async def count_shared(self, keys: np.ndarray, peers: PeerLists) -> np.ndarray:
        """Return the number of items that each pair has both rated."""
        step = pb.CountShared(user_keys=keys.tobytes(), peers=wire.write_peers(peers))
        return wire.read_counts((await self._ask(pb.TrainRequest(count_shared=step))).shared_counts)

    async def hold_out(self, sources: Sources, declared: DeclaredPeers) -> tuple[np.ndarray, ItemSummary]:
        """Tell it of its users. Return those whom it holds out, and its summary without what it hides."""
        everyone = UserContext.none(sources.features.shape[1])._replace(sources=sources, declared=declared)
        held = (await self._ask(pb.TrainRequest(hold_out=wire.write_context(everyone)))).held_out
        return wire.read_keys(held.user_keys), wire.read_summary(held.summary)

    async def fit(self, generation: int, trusted: PeerLists, reputations: np.ndarray) -> None:
        step = pb.Fit(
            generation=generation,
            trusted=wire.write_peers(trusted),
            reputations=wire.write_floats(reputations),
        )
        await self._ask(pb.TrainRequest(fit=step))

    async def _describe(self, keys: np.ndarray, detail: Detail.ValueType) -> Neighborhoods:
        request = GetNeighborhoodRequest(user_keys=keys.tobytes(), detail=detail)
        reply = await self._ask(pb.TrainRequest(get_neighborhood=request))
        return wire.read_neighborhoods(reply.neighborhood.neighborhoods)

    async def _ask(self, step: pb.TrainRequest) -> pb.TrainResponse:
        code = grpc.StatusCode.UNAVAILABLE
        try:
            async with asyncio.timeout(self._step_seconds):
                await self._stream.write(step)
                if isinstance(reply := await self._stream.read(), pb.TrainResponse):
                    return reply
            problem = "its trainer stopped early"
        except TimeoutError:
            self._stream.cancel()
            problem = f"its trainer did not finish a step in {self._step_seconds:g} s"
        except (grpc.aio.AioRpcError, asyncio.InvalidStateError):
            ending = await self._ending()
            problem = failure_of(self._called, ending).message
            if ending.code() == grpc.StatusCode.FAILED_PRECONDITION:
                code = grpc.StatusCode.FAILED_PRECONDITION
        self.failure = TrainerError(code, f"the refresh failed in {self.name}: {problem}")
        raise self.failure

    async def _ending(self) -> grpc.aio.AioRpcError:
        """Return how the stream failed. A write to one that has ended does not tell."""
        code, trailers = await self._stream.code(), await self._stream.trailing_metadata()
        return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), trailers, await self._stream.details())


async def ask_trainers(
    trainers: Mapping[str, TrainerClient], call: Callable[[TrainerClient], Awaitable[Reply]]
) -> dict[str, Reply]:
    """Ask side by side. A failure is raised once all have answered, so that the others can be asked again."""
    replies = {}
    outcomes = await asyncio.gather(*map(call, trainers.values()), return_exceptions=True)
    for name, outcome in zip(trainers, outcomes, strict=True):
        if isinstance(outcome, BaseException):
            raise outcome
        replies[name] = outcome
    return replies
