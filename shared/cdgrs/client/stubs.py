"""The public services' stubs, and the typing that lets one method serve both clients."""

from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, cast, overload

import grpc

from cdgrs.client.connection import Connection
from cdgrs.v1.admin_service_pb2_grpc import AdminServiceStub
from cdgrs.v1.choice_service_pb2_grpc import ChoiceServiceStub
from cdgrs.v1.group_service_pb2_grpc import GroupServiceStub
from cdgrs.v1.influence_service_pb2_grpc import InfluenceServiceStub
from cdgrs.v1.item_service_pb2_grpc import ItemServiceStub
from cdgrs.v1.outcome_service_pb2_grpc import OutcomeServiceStub
from cdgrs.v1.plan_service_pb2_grpc import PlanServiceStub
from cdgrs.v1.profile_service_pb2_grpc import ProfileServiceStub
from cdgrs.v1.rating_service_pb2_grpc import RatingServiceStub
from cdgrs.v1.recommendation_service_pb2_grpc import RecommendationServiceStub
from cdgrs.v1.topic_service_pb2_grpc import TopicServiceStub
from cdgrs.v1.trust_service_pb2_grpc import TrustServiceStub
from cdgrs.v1.user_service_pb2_grpc import UserServiceStub

P = ParamSpec("P")
Blocking = TypeVar("Blocking")
Awaited = TypeVar("Awaited")
Response = TypeVar("Response")


class Stubs:
    """A generated stub for each public service. Calls carry the key and raise CdgrsError."""

    def __init__(self, connection: Connection) -> None:
        channel = cast(grpc.Channel, connection)
        self.admin = AdminServiceStub(channel)
        self.choice = ChoiceServiceStub(channel)
        self.group = GroupServiceStub(channel)
        self.influence = InfluenceServiceStub(channel)
        self.item = ItemServiceStub(channel)
        self.plan = PlanServiceStub(channel)
        self.outcome = OutcomeServiceStub(channel)
        self.profile = ProfileServiceStub(channel)
        self.rating = RatingServiceStub(channel)
        self.recommendation = RecommendationServiceStub(channel)
        self.topic = TopicServiceStub(channel)
        self.trust = TrustServiceStub(channel)
        self.user = UserServiceStub(channel)


class Methods:
    """A part of a client. Each method returns what its stub returns, which may have to be awaited."""

    stubs: Stubs
    _connection: Connection


class BlockingMethods(Methods):
    """Marks the client whose methods return their results."""


class AwaitedMethods(Methods):
    """Marks the client whose methods are awaited."""


class _Method(Generic[P, Blocking, Awaited]):
    """How a type checker sees a method: its result depends on the client that it is called on."""

    if TYPE_CHECKING:

        @overload
        def __get__(self, client: BlockingMethods, owner: Any) -> Callable[P, Blocking]: ...
        @overload
        def __get__(self, client: AwaitedMethods, owner: Any) -> Callable[P, Awaited]: ...
        def __get__(self, client: Any, owner: Any) -> Any: ...


def unary(
    method: Callable[Concatenate[Any, P], Response],
) -> _Method[P, Response, Coroutine[Any, Any, Response]]:
    """Type a method as one that AsyncClient awaits. It changes nothing at run time."""
    return cast(Any, method)


def streaming(
    method: Callable[Concatenate[Any, P], Iterator[Response]],
) -> _Method[P, Iterator[Response], AsyncIterator[Response]]:
    """Type a method as one that AsyncClient reads with `async for`. It changes nothing at run time."""
    return cast(Any, method)
