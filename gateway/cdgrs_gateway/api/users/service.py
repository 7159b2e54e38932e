"""UserService."""

from cdgrs.v1 import user_service_pb2 as pb
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.users.finding import look_up, search_users
from cdgrs_gateway.api.users.merging import merge_user

_DEFAULT_MATCHES = 20


class UserService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def SearchUsers(self, request: pb.SearchUsersRequest) -> pb.SearchUsersResponse:
        return await search_users(self._parts, request.search, request.page_size or _DEFAULT_MATCHES)

    async def LookUpUsers(self, request: pb.LookUpUsersRequest) -> pb.LookUpUsersResponse:
        return await look_up(self._parts, request.user_ids)

    async def MergeUser(self, request: pb.MergeUserRequest) -> pb.MergeUserResponse:
        return await merge_user(self._parts, request.from_user_id, request.into_user_id)
