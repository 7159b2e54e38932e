"""Which key may call which method."""

import hmac
from collections.abc import Mapping
from enum import IntEnum
from hashlib import sha256

from grpc import StatusCode

from cdgrs.errors import CdgrsError
from cdgrs_gateway.settings import GatewaySettings


class Scope(IntEnum):
    """Each includes the ones before it."""

    READ = 1
    WRITE = 2
    ADMIN = 3


# A method that is not listed needs ADMIN.
_METHODS = {
    Scope.READ: {
        "RecommendationService": "Recommend BatchRecommend Predict ListAnswers GetAnswer ListFeedback",
        "OutcomeService": "ListOutcomes",
        "PlanService": "Plan",
        "RatingService": "ListRatings",
        "ItemService": "GetItem ListItems ListSimilarItems SearchItems ListTags",
        "TopicService": "ListTopics GetTopicMix",
        "InfluenceService": "ListCorrelations ListInfluentialUsers GetReputation FindCompanions FormGroups",
        "ProfileService": "GetProfile ListProfiles",
        "GroupService": "GetGroup ListGroups",
        "TrustService": "ListTrust",
        "UserService": "SearchUsers LookUpUsers",
        "AdminService": "GetStatus",
    },
    Scope.WRITE: {
        "RecommendationService": "SendFeedback WithdrawFeedback",
        "ChoiceService": "PutChoice DeleteChoice",
        "RatingService": "PutRatings DeleteRating DeleteRatings ImportRatings PutVisits DeleteVisit",
        "ItemService": "PutItems HideItem DeleteItem",
        "ProfileService": "PutProfiles DeleteProfile",
        "GroupService": "PutGroup ChangeMembers DeleteGroup",
        "TrustService": "PutTrust DeleteTrust",
        "UserService": "MergeUser",
    },
}
_SCOPES = {
    f"cdgrs.v1.{service}.{method}": scope
    for scope, services in _METHODS.items()
    for service, methods in services.items()
    for method in methods.split()
}


class Keys:
    """The gateway's keys. With none configured, every call is let in."""

    def __init__(self, settings: GatewaySettings) -> None:
        self._known = [
            (_digest(key), scope) for scope, keys in zip(Scope, settings.keys, strict=True) for key in keys
        ]

    def scope_of(self, headers: Mapping[str, str]) -> Scope | None:
        """Return the scope of a caller's key, or None if they have no valid one."""
        if not self._known:
            return Scope.ADMIN
        scheme, _, key = headers.get("authorization", "").partition(" ")
        given = _digest(key.strip())
        held = [scope for digest, scope in self._known if hmac.compare_digest(digest, given)]
        return max(held) if held and scheme.lower() == "bearer" else None

    def authorize(self, method: str, headers: Mapping[str, str]) -> None:
        if (held := self.scope_of(headers)) is None:
            raise CdgrsError(StatusCode.UNAUTHENTICATED, "authorization: send a valid key as `Bearer KEY`")
        if held < (needed := _SCOPES.get(method, Scope.ADMIN)):
            problem = f"this method needs a key with {needed.name.lower()} scope"
            raise CdgrsError(StatusCode.PERMISSION_DENIED, f"authorization: {problem}")


def _digest(key: str) -> bytes:
    """Digests have one length, so that a comparison does not tell a key's."""
    return sha256(key.encode(errors="surrogateescape")).digest()
