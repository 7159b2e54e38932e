"""UserRecordsService for declared trust and verdicts."""

from cdgrs.keys import key_of
from cdgrs.user_index import UserSearch
from cdgrs.v1 import user_records_service_pb2 as pb
from cdgrs.v1.user_service_pb2 import MergeUserResponse, UserSummary
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_aggregator.serving.merging import check_room, move_trust, move_verdicts
from cdgrs_aggregator.store import AggregatorStore


class UserRecordsServicer:
    def __init__(self, store: AggregatorStore) -> None:
        self._store = store
        self._follower = store.follower

    async def MatchUsers(self, request: pb.MatchUsersRequest) -> pb.MatchUsersResponse:
        state, search = await self._follower.current(), UserSearch(request.search)
        indexes = state.declared.user_index, state.giver_index
        user_ids = {user_id for index in indexes for user_id in await index.best(search, request.limit)}
        return pb.MatchUsersResponse(user_ids=user_ids)

    async def SummarizeUsers(self, request: pb.SummarizeUsersRequest) -> pb.SummarizeUsersResponse:
        state = await self._follower.current()
        users = [
            UserSummary(
                user_id=user_id,
                has_trust=key_of(user_id) in state.declared.user_ids,
                has_verdicts=key_of(user_id) in state.verdicts,
            )
            for user_id in request.user_ids
        ]
        known = [user for user in users if user.has_trust or user.has_verdicts]
        return pb.SummarizeUsersResponse(users=known, stale=self._follower.stale)

    async def MoveUser(self, request: pb.MoveUserRequest) -> pb.MoveUserResponse:
        state, from_id, into_id = await self._follower.certain(), request.from_user_id, request.into_user_id
        check_room(state, from_id, into_id)
        peer_ids = state.declared.edges_of(from_id) | state.declared.edges_of(from_id, incoming=True)
        trust = await move_trust(self._store, from_id, into_id)
        verdicts = await move_verdicts(self._store, from_id, into_id)
        await self._store.mask_merged(from_id)
        moved = MergeUserResponse(
            trust=WriteCounts(**trust._asdict()), verdicts=WriteCounts(**verdicts._asdict())
        )
        return pb.MoveUserResponse(moved=moved, peer_ids=peer_ids)
