"""UserRecordsService for one domain."""

from cdgrs.user_index import UserSearch
from cdgrs.v1 import user_records_service_pb2 as pb
from cdgrs.v1.user_service_pb2 import MergeUserResponse, UserSummary
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_domain.data.storage.merging import move_history
from cdgrs_domain.serving.store import ServingStore


class UserRecordsServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def MatchUsers(self, request: pb.MatchUsersRequest) -> pb.MatchUsersResponse:
        index = (await self._store.current()).user_index
        return pb.MatchUsersResponse(user_ids=await index.best(UserSearch(request.search), request.limit))

    async def SummarizeUsers(self, request: pb.SummarizeUsersRequest) -> pb.SummarizeUsersResponse:
        domain = await self._store.current()
        known = [user_id for user_id in request.user_ids if user_id in domain.user_index]
        users = [UserSummary(user_id=user_id, domains=[domain.name]) for user_id in known]
        return pb.SummarizeUsersResponse(users=users, stale=self._store.follower.stale)

    async def MoveUser(self, request: pb.MoveUserRequest) -> pb.MoveUserResponse:
        counts = await move_history(self._store.journal, request.from_user_id, request.into_user_id)
        return pb.MoveUserResponse(moved=MergeUserResponse(history=WriteCounts(**counts._asdict())))
