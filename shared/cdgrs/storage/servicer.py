"""StoreService, as domains and the aggregator serve it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from cdgrs.storage import upkeep
from cdgrs.storage.store import Store
from cdgrs.v1 import store_service_pb2 as pb


class StoreServicer:
    """Records of `user_kinds` hold users' data, and a refresh makes those of `derived_kinds`."""

    def __init__(
        self,
        store: Store,
        user_kinds: Sequence[str],
        derived_kinds: Sequence[str],
        forget: Callable[[str], Awaitable[None]],
    ) -> None:
        self._store = store
        self._user_kinds = user_kinds
        self._derived_kinds = derived_kinds
        self._forget = forget

    async def DumpStore(self, request: pb.DumpStoreRequest) -> AsyncIterator[pb.DumpStoreResponse]:
        async for chunk in upkeep.dump(self._store, self._derived_kinds):
            yield pb.DumpStoreResponse(chunk=chunk)

    async def LoadStore(self, requests: AsyncIterator[pb.LoadStoreRequest]) -> pb.LoadStoreResponse:
        await upkeep.load(self._store, self._user_kinds, (request.chunk async for request in requests))
        return pb.LoadStoreResponse()

    async def ForgetUser(self, request: pb.ForgetUserRequest) -> pb.ForgetUserResponse:
        await self._forget(request.user_id)
        return pb.ForgetUserResponse()

    async def CompactStore(self, request: pb.CompactStoreRequest) -> pb.CompactStoreResponse:
        await upkeep.compact(self._store)
        return pb.CompactStoreResponse()
