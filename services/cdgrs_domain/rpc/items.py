"""ItemService for one domain."""

import base64
from bisect import bisect_right

from cdgrs import limits
from cdgrs.errors import invalid
from cdgrs.v1 import item_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_domain.rpc.item_messages import find_item, read_details, write_item, write_stats
from cdgrs_domain.serving.store import ServingStore

_LIST_SIZE = 100
_SIMILAR_SIZE = 10


class ItemServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def PutItems(self, request: pb.PutItemsRequest) -> pb.PutItemsResponse:
        items = [(item.item_id, read_details(item)) for item in request.items]
        hidden = {item.item_id: item.hidden for item in request.items if item.HasField("hidden")}
        counts = await self._store.put_items(items, hidden, request.request_id)
        return pb.PutItemsResponse(counts=WriteCounts(**counts._asdict()))

    async def GetItem(self, request: pb.GetItemRequest) -> pb.GetItemResponse:
        domain = await self._store.current()
        row = find_item(domain, request.item_id)
        return pb.GetItemResponse(item=write_item(domain.catalogue, row), stats=write_stats(domain, row))

    async def ListItems(self, request: pb.ListItemsRequest) -> pb.ListItemsResponse:
        catalogue, response, size = (await self._store.current()).catalogue, pb.ListItemsResponse(), 0
        try:
            after = base64.b64decode(request.page_token, b"-_", validate=True).decode()
        except ValueError:
            raise invalid("page_token", "this is not a token from ListItems") from None
        item_ids = catalogue.ids.sorted_ids
        for place in range(bisect_right(item_ids, after), len(item_ids)):
            row = catalogue.ids.row(item_ids[place])
            if not (catalogue.listed[row] or catalogue.hidden[row]):
                continue
            if len(response.items) == (request.page_size or _LIST_SIZE) or size > limits.MESSAGE_BYTES // 2:
                response.next_page_token = base64.urlsafe_b64encode(
                    response.items[-1].item_id.encode()
                ).decode()
                break
            response.items.append(write_item(catalogue, row))
            size += response.items[-1].ByteSize()
        return response

    async def HideItem(self, request: pb.HideItemRequest) -> pb.HideItemResponse:
        find_item(await self._store.current(), request.item_id)
        await self._store.hide_item(request.item_id, not request.undo, request.request_id)
        return pb.HideItemResponse()

    async def DeleteItem(self, request: pb.DeleteItemRequest) -> pb.DeleteItemResponse:
        domain = await self._store.current()
        row = domain.catalogue.ids.row(request.item_id)
        if row < 0 or not domain.catalogue.deleted[row]:  # Deleting again succeeds, as a retry must.
            find_item(domain, request.item_id)
        await self._store.delete_item(request.item_id, request.request_id)
        return pb.DeleteItemResponse()

    async def ListSimilarItems(self, request: pb.ListSimilarItemsRequest) -> pb.ListSimilarItemsResponse:
        domain, response = await self._store.current(), pb.ListSimilarItemsResponse()
        row, placed = find_item(domain, request.item_id), domain.view().placed
        if placed:
            shown, size = (
                domain.item_filter().present & ~domain.catalogue.hidden,
                request.page_size or _SIMILAR_SIZE,
            )
            nearest = placed.space.similar(row, size + int((~shown).sum()))
            for other, similarity in [each for each in nearest if shown[each[0]]][:size]:
                response.items.add(item=write_item(domain.catalogue, other), similarity=similarity)
        return response
