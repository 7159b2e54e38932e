"""StoreService, as domains and the aggregator serve it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from cdgrs.storage.compaction import Compactor
from cdgrs.storage.dump import dump
from cdgrs.storage.loading import Loader
from cdgrs.storage.store import Store
from cdgrs.v1 import store_service_pb2 as pb


class StoreServicer:
    """Records of `user_kinds` hold users' data, and a refresh makes those of `derived_kinds`.

    Those of `count_kinds` are about nobody, so they do not stand in the way of a restore.
    """

    def __init__(
        self,
        store: Store,
        user_kinds: Sequence[str],
        derived_kinds: Sequence[str],
        forget: Callable[[str], Awaitable[None]],
        count_kinds: Sequence[str] = (),
    ) -> None:
        self._store = store
        self._loader = Loader(store, user_kinds, count_kinds)
        self._compactor = Compactor(store)
        self._derived_kinds = derived_kinds
        self._forget = forget

    async def DescribeStore(self, request: pb.DescribeStoreRequest) -> pb.DescribeStoreResponse:
        return pb.DescribeStoreResponse(full=await self._store.is_full())

    async def DumpStore(self, request: pb.DumpStoreRequest) -> AsyncIterator[pb.DumpStoreResponse]:
        async for chunk in dump(self._store, self._derived_kinds):
            yield pb.DumpStoreResponse(chunk=chunk)

    async def CheckEmpty(self, request: pb.CheckEmptyRequest) -> pb.CheckEmptyResponse:
        await self._loader.check_empty(request.unfinished_load_ids)
        return pb.CheckEmptyResponse()

    async def BeginLoad(self, request: pb.BeginLoadRequest) -> pb.BeginLoadResponse:
        await self._loader.begin(request.load_id)
        return pb.BeginLoadResponse()

    async def StageChunk(self, request: pb.StageChunkRequest) -> pb.StageChunkResponse:
        await self._loader.stage(request.load_id, request.number, request.chunk)
        return pb.StageChunkResponse()

    async def FinishLoad(self, request: pb.FinishLoadRequest) -> pb.FinishLoadResponse:
        await self._loader.finish(request.load_id, request.chunks, request.unfinished_load_ids)
        return pb.FinishLoadResponse()

    async def UndoLoads(self, request: pb.UndoLoadsRequest) -> pb.UndoLoadsResponse:
        await self._loader.undo(request.load_ids)
        return pb.UndoLoadsResponse()

    async def ForgetUser(self, request: pb.ForgetUserRequest) -> pb.ForgetUserResponse:
        await self._forget(request.user_id)
        return pb.ForgetUserResponse()

    async def CompactStore(self, request: pb.CompactStoreRequest) -> pb.CompactStoreResponse:
        if obstacle := await self._compactor.compact(request.compaction_id):
            return pb.CompactStoreResponse(obstacle=obstacle.reason, needs_action=obstacle.needs_action)
        return pb.CompactStoreResponse()
