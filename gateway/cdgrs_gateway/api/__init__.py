"""The public services. Every request is checked before its method sees it, by gRPC and HTTP alike."""

from collections.abc import AsyncIterator, Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from cdgrs.runtime.pacing import by_size
from cdgrs.v1 import (
    admin_service_pb2,
    choice_service_pb2,
    group_service_pb2,
    influence_service_pb2,
    item_service_pb2,
    outcome_service_pb2,
    plan_service_pb2,
    profile_service_pb2,
    rating_service_pb2,
    recommendation_service_pb2,
    topic_service_pb2,
    trust_service_pb2,
    user_service_pb2,
)
from cdgrs_gateway.api.admin import AdminService
from cdgrs_gateway.api.choices import ChoiceService
from cdgrs_gateway.api.forwarding import forwarder
from cdgrs_gateway.api.groups import GroupService
from cdgrs_gateway.api.outcomes import OutcomeService
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.plans import PlanService
from cdgrs_gateway.api.profiles import ProfileService
from cdgrs_gateway.api.ratings import RatingService
from cdgrs_gateway.api.recommendations.service import RecommendationService
from cdgrs_gateway.api.trust import TrustService
from cdgrs_gateway.api.users.service import UserService
from cdgrs_gateway.api.validation import checker


def public_services(parts: GatewayParts) -> dict[ServiceDescriptor, object]:
    """Return a servicer for each service. A method that the gateway has no code for is forwarded."""
    own = {
        recommendation_service_pb2: RecommendationService(parts),
        plan_service_pb2: PlanService(parts),
        choice_service_pb2: ChoiceService(parts),
        outcome_service_pb2: OutcomeService(parts),
        rating_service_pb2: RatingService(parts),
        item_service_pb2: None,
        topic_service_pb2: None,
        influence_service_pb2: None,
        profile_service_pb2: ProfileService(parts.follower),
        group_service_pb2: GroupService(parts.follower),
        trust_service_pb2: TrustService(parts),
        user_service_pb2: UserService(parts),
        admin_service_pb2: AdminService(parts),
    }

    def checked(method: MethodDescriptor, servicer: object) -> Callable[[Any], Any]:
        answer = getattr(servicer, method.name, None) or forwarder(method, parts.backends)
        check = checker(method.input_type, parts.backends.domains)

        async def one(request: Any) -> Any:
            await by_size(request.ByteSize(), partial(check, "", request))
            return request

        async def each(requests: AsyncIterator[Any]) -> AsyncIterator[Any]:
            async for request in requests:
                yield await one(request)

        async def reply(request: Any) -> Any:
            return await answer(await one(request))

        async def replies(request: Any) -> AsyncIterator[Any]:
            async for part in answer(await one(request)):
                yield part

        if method.client_streaming:
            return lambda requests: answer(each(requests))
        return replies if method.server_streaming else reply

    return {
        service: SimpleNamespace(**{method.name: checked(method, servicer) for method in service.methods})
        for module, servicer in own.items()
        for service in module.DESCRIPTOR.services_by_name.values()
    }
