"""The services behind the gateway."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from grpc import ChannelConnectivity

from cdgrs.context_wire import read_keys
from cdgrs.errors import CdgrsError, unavailable
from cdgrs.model_needs import ModelNumber
from cdgrs.names import AGGREGATOR
from cdgrs.runtime.failures import named_in_errors
from cdgrs.runtime.links import Link
from cdgrs.v1.aggregator_service_pb2 import GetUserContextsRequest, ListVetoesRequest
from cdgrs.v1.aggregator_service_pb2_grpc import AggregatorServiceStub
from cdgrs.v1.domain_service_pb2 import ListChangedUsersRequest
from cdgrs.v1.domain_service_pb2_grpc import DomainServiceStub
from cdgrs.v1.influence_service_pb2_grpc import InfluenceServiceStub
from cdgrs.v1.item_service_pb2_grpc import ItemServiceStub
from cdgrs.v1.planner_service_pb2_grpc import PlannerServiceStub
from cdgrs.v1.rating_service_pb2_grpc import RatingServiceStub
from cdgrs.v1.store_service_pb2_grpc import StoreServiceStub
from cdgrs.v1.topic_service_pb2_grpc import TopicServiceStub
from cdgrs.v1.trust_service_pb2_grpc import TrustServiceStub
from cdgrs.v1.user_records_service_pb2_grpc import UserRecordsServiceStub
from cdgrs_gateway.settings import GatewaySettings

T = TypeVar("T")
R = TypeVar("R")

_COMMON_STUBS = (StoreServiceStub, UserRecordsServiceStub)
_DOMAIN_STUBS = (*_COMMON_STUBS, DomainServiceStub, RatingServiceStub, ItemServiceStub, TopicServiceStub)
_AGGREGATOR_STUBS = (
    *_COMMON_STUBS,
    AggregatorServiceStub,
    InfluenceServiceStub,
    PlannerServiceStub,
    TrustServiceStub,
)
_CONNECT_SECONDS = 1.0
_CHANGES_SECONDS = 2.0
_VETOES_SECONDS = 30.0
_CALLS_AT_ONCE = 3


class Backend:
    """The replicas of one service. Its methods are called by name, and fail with CdgrsError."""

    def __init__(self, name: str, link: Link, stubs: Iterable[Any]) -> None:
        self.name = name
        self.link = link
        self._silent = False
        self.methods = {method: send for stub in stubs for method, send in vars(link.stub(stub)).items()}

    async def call(self, method: str, request: Any, **options: Any) -> Any:
        """Call a method that has one reply."""
        await self._reach()
        with named_in_errors(self.name):
            return await self.methods[method](request, **options)

    async def stream(self, method: str, request: Any, **options: Any) -> AsyncIterator[Any]:
        """Yield the replies of a method that has many."""
        await self._reach()
        call = self.methods[method](request, **options)
        try:
            with named_in_errors(self.name):
                async for reply in call:
                    yield reply
        finally:
            call.cancel()

    @property
    def connected(self) -> bool:
        if connected := self.link.connected:
            self._silent = False
        return connected

    async def _reach(self) -> None:
        """Fail soon if no replica completes a handshake, and at once from then on.

        A frozen one would hold every call until its deadline.
        """
        if self.connected:
            return
        channel = self.link.channel
        if not self._silent:
            with suppress(TimeoutError):
                async with asyncio.timeout(_CONNECT_SECONDS):
                    while (state := channel.get_state()) == ChannelConnectivity.CONNECTING:
                        await channel.wait_for_state_change(state)
                    return
        self._silent = True
        raise unavailable(f"{self.name} is unavailable")


class EncodedContexts(NamedTuple):
    """The aggregator's context for each user asked about, which only a domain decodes."""

    contexts: Sequence[bytes]
    generation: int
    unreachable: Sequence[str]
    stale: bool


class ChangedVetoes(NamedTuple):
    """For each user's key, their vetoed items by domain. With `everyone`, whoever is not listed has none."""

    by_user: dict[int, dict[str, list[str]]]
    everyone: bool
    position: bytes


class Backends:
    """Every domain, and the aggregator."""

    def __init__(self, settings: GatewaySettings) -> None:
        self._settings = settings
        self.domains: dict[str, Backend] = {}
        self.admit(settings.domains)
        link = Link(AGGREGATOR, settings.aggregator, settings)
        self.aggregator = Backend(AGGREGATOR, link, _AGGREGATOR_STUBS)

    def admit(self, targets: Mapping[str, str]) -> None:
        """Begin to call those of these domains that are new. So `domains` may grow during any `await`."""
        for name, target in targets.items():
            if name not in self.domains:
                self.domains[name] = Backend(name, Link(name, target, self._settings), _DOMAIN_STUBS)

    @property
    def all(self) -> dict[str, Backend]:
        return {**self.domains, AGGREGATOR: self.aggregator}

    @property
    def connected(self) -> bool:
        """Whether every service can be reached. Asking starts any connection that is missing."""
        return sum(backend.connected for backend in self.all.values()) == len(self.all)

    async def user_contexts(
        self, domain: str, user_ids: Iterable[str], model: ModelNumber, settled: bool, seconds: float
    ) -> EncodedContexts:
        request = GetUserContextsRequest(domain=domain, user_ids=user_ids, model=model, settled=settled)
        reply = await self.aggregator.call("GetUserContexts", request, timeout=seconds)
        return EncodedContexts(reply.contexts, reply.generation, list(reply.unreachable), reply.stale)

    async def changed_users(self, domain: str, since: bytes) -> tuple[bytes, list[int]]:
        """Return a domain's position, empty if it cannot tell, and the keys of who changed on the way."""
        request = ListChangedUsersRequest(position=since)
        reply = await self.domains[domain].call("ListChangedUsers", request, timeout=_CHANGES_SECONDS)
        return reply.position, read_keys(reply.user_keys).tolist()

    async def changed_vetoes(self, since: bytes) -> ChangedVetoes:
        request = ListVetoesRequest(position=since)
        reply = await self.aggregator.call("ListVetoes", request, timeout=_VETOES_SECONDS)
        changed = ChangedVetoes({}, reply.everyone, reply.position)
        for user in reply.users:
            by_domain = changed.by_user[user.user_key] = {}
            for domain, item_id in zip(user.domains, user.item_ids, strict=True):
                by_domain.setdefault(domain, []).append(item_id)
        return changed

    async def stay_connected(self) -> None:
        """Keep connections open for good, so that no call waits for one."""
        while True:
            await asyncio.sleep(5 if self.connected else 0.5)


async def ask_each(backends: Iterable[Backend], method: str, request: Any, **options: Any) -> dict[str, Any]:
    """Ask services at once. Return each one's reply by name, or None where it failed."""

    async def ask(backend: Backend) -> tuple[str, Any]:
        try:
            return backend.name, await backend.call(method, request, **options)
        except CdgrsError:
            return backend.name, None

    return dict(await asyncio.gather(*map(ask, backends)))


async def a_few_at_once(work: Callable[[T], Awaitable[R]], jobs: Iterable[T]) -> list[R]:
    """Return the results in order. Services then work side by side, and still have room for queries."""
    room = asyncio.Semaphore(_CALLS_AT_ONCE)

    async def in_turn(job: T) -> R:
        async with room:
            return await work(job)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(in_turn(job)) for job in jobs]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]
