"""The aggregator's calls to the domains, made side by side."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import grpc
import numpy as np

from cdgrs.context_wire import read_keys, read_neighborhoods
from cdgrs.errors import not_found, unavailable
from cdgrs.runtime.failures import failure_of
from cdgrs.runtime.links import Link
from cdgrs.runtime.settings import ClusterSettings
from cdgrs.user_context import Neighborhoods
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs.v1.candidate_service_pb2_grpc import CandidateServiceStub
from cdgrs.v1.domain_service_pb2_grpc import DomainServiceStub
from cdgrs.v1.status_pb2 import DomainStatus

if TYPE_CHECKING:
    from cdgrs.v1.domain_service_pb2_grpc import DomainServiceAsyncStub

Reply = TypeVar("Reply")

_DEADLINE_SECONDS = 2.0
_SECONDS_PER_USER = 0.005


class SourceNeighborhoods(NamedTuple):
    """The neighbourhoods from the domains that answered."""

    rows: dict[str, Neighborhoods]
    unreachable: list[str]
    stale: bool


class DomainProgress(NamedTuple):
    """`size` counts ratings and visits, or items without any. `unreadable` is of the published fit."""

    changes: int
    size: int
    published: int
    unreadable: bool


class Domains:
    def __init__(self, settings: ClusterSettings) -> None:
        self.names: list[str] = []
        self._settings = settings
        self._unreadable: dict[str, int] = {}
        self._stubs: dict[str, DomainServiceAsyncStub] = {}
        self._candidate_stubs: dict[str, CandidateServiceStub] = {}
        self.admit(settings.domains)

    def admit(self, targets: Mapping[str, str]) -> None:
        """Begin to call those of these domains that are new."""
        for name in targets.keys() - self._stubs.keys():
            link = Link(name, targets[name], self._settings)
            self._stubs[name] = link.stub(DomainServiceStub)
            self._candidate_stubs[name] = link.stub(CandidateServiceStub)
        self.names = sorted(self._stubs)

    def __getitem__(self, name: str) -> "DomainServiceAsyncStub":
        return self._stubs[self._known(name)]

    def candidates(self, name: str) -> CandidateServiceStub:
        return self._candidate_stubs[self._known(name)]

    def _known(self, name: str) -> str:
        if name not in self._stubs:
            raise not_found("domain", f"the aggregator knows no domain {name!r}")
        return name

    async def ask(self, names: Iterable[str], call: Callable[[str], Awaitable[Reply]]) -> dict[str, Reply]:
        """Return the replies of those domains that answer."""
        pending, replies = {name: call(name) for name in names}, {}
        for name, reply in pending.items():
            try:
                replies[name] = await reply
            except grpc.aio.AioRpcError:
                continue
        return replies

    async def neighborhoods(
        self, names: list[str], request: pb.GetNeighborhoodRequest
    ) -> SourceNeighborhoods:
        deadline = _DEADLINE_SECONDS + _SECONDS_PER_USER * len(read_keys(request.user_keys))
        replies = await self.ask(names, lambda name: self[name].GetNeighborhood(request, timeout=deadline))
        rows = {name: read_neighborhoods(reply.neighborhoods) for name, reply in replies.items()}
        stale = any(reply.stale for reply in replies.values())
        return SourceNeighborhoods(rows, [name for name in names if name not in replies], stale)

    async def statuses(self, as_loaded: bool = False) -> dict[str, DomainStatus]:
        request = pb.DescribeDomainRequest(as_loaded=as_loaded)
        replies = await self.ask(self.names, lambda name: self[name].DescribeDomain(request))
        return {name: reply.status for name, reply in replies.items()}

    async def states(self, as_loaded: bool = False) -> dict[str, DomainProgress]:
        """Return the states of the domains that answer and can reach their Redis."""
        statuses = {
            name: status for name, status in (await self.statuses(as_loaded)).items() if not status.stale
        }
        self._unreadable |= {name: status.unreadable_generation for name, status in statuses.items()}
        return {name: _read_state(status) for name, status in statuses.items()}

    def cannot_read(self, name: str, generation: int) -> bool:
        """Say whether a domain had set that generation's fit aside, when last asked for its state."""
        return self._unreadable.get(name) == generation

    async def changed_users(self, positions: Mapping[str, bytes]) -> dict[str, tuple[bytes, np.ndarray]]:
        """Return the present point in each domain's journal, and the keys of those changed on the way."""
        replies = await self.ask(
            positions.keys() & self.names,
            lambda name: self[name].ListChangedUsers(pb.ListChangedUsersRequest(position=positions[name])),
        )
        return {name: (reply.position, read_keys(reply.user_keys)) for name, reply in replies.items()}

    async def resolve(self, keys: np.ndarray) -> list[str]:
        """Return the ids behind keys; empty for a user whom no domain knows any longer."""
        request = pb.ResolveUsersRequest(user_keys=keys.tobytes())
        replies = await self.ask(self.names, lambda name: self[name].ResolveUsers(request))
        user_ids = [
            max(ids) for ids in zip([""] * len(keys), *(r.user_ids for r in replies.values()), strict=True)
        ]
        if "" in user_ids and (down := [name for name in self.names if name not in replies]):
            raise unavailable(
                f"some of these users may be known only to {', '.join(down)}, which did not answer"
            )
        return user_ids

    async def publish(self, generation: int, names: Collection[str]) -> dict[str, str]:
        """Have some domains serve a generation. Return what went wrong, for those that did not."""
        request, problems = pb.PublishRequest(generation=generation), {}
        for name, reply in {n: self[n].Publish(request) for n in self.names if n in names}.items():
            try:
                await reply
            except grpc.aio.AioRpcError as error:
                problems[name] = failure_of(name, error).message
        return problems


def _read_state(status: DomainStatus) -> DomainProgress:
    size, unreadable = status.ratings + status.visits or status.items, status.unreadable_generation
    return DomainProgress(status.changes, size, status.generation or unreadable, unreadable > 0)
