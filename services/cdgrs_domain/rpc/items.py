"""ItemService for one domain."""

from collections.abc import Iterable

from cdgrs.errors import invalid
from cdgrs.hours import is_hours
from cdgrs.outside_ratings import check_on_scale
from cdgrs.paging import page_by_id
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import item_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.storage.item_changes import ItemWrite
from cdgrs_domain.rpc.item_messages import find_item, read_details, write_stats, write_whole_item, zone_of
from cdgrs_domain.rpc.item_search import ItemSearchMethods


class ItemServicer(ItemSearchMethods):
    async def PutItems(self, request: pb.PutItemsRequest) -> pb.PutItemsResponse:
        scale = await self._store.scale()
        _check_ratings(request.items, scale)
        items = (_read_item(item, scale) for item in request.items)
        if request.update_fields:
            # An update arrives in one part, and callers wait while it is taken. Parsed hours are cached.
            async for item in paced(request.items):
                is_hours(item.hours)
            counts = await self._store.update_items(items, _updated(request.update_fields), request)
        else:
            counts = await self._store.put_items(items, request.request_id, self._store.current)
        return pb.PutItemsResponse(counts=WriteCounts(**counts._asdict()))

    async def GetItem(self, request: pb.GetItemRequest) -> pb.GetItemResponse:
        domain = await self._store.current()
        row = find_item(domain, request.item_id)
        item = write_whole_item(domain.catalogue, row)
        return pb.GetItemResponse(item=item, stats=write_stats(domain, row), time_zone=zone_of(item))

    async def ListItems(self, request: pb.ListItemsRequest) -> pb.ListItemsResponse:
        catalogue = (await self._store.current()).catalogue

        def listed(item_id: str) -> pb.Item | None:
            row = catalogue.ids.row(item_id)
            if request.show_deleted and catalogue.deleted[row]:
                return pb.Item(item_id=item_id, deleted=True)
            return (
                write_whole_item(catalogue, row) if catalogue.listed[row] or catalogue.hidden[row] else None
            )

        items, token = page_by_id(
            catalogue.ids.sorted_ids, listed, f"items {request.domain}", request.page_size, request.page_token
        )
        return pb.ListItemsResponse(items=items, next_page_token=token)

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


def _updated(fields: Iterable[str]) -> set[str]:
    """A rating and its scale change together."""
    names = set(fields)
    if "rating_scale" in names and "rating" not in names:
        raise invalid("update_fields", "rating_scale can change only together with rating")
    return names | {"rating_scale"} if "rating" in names else names


def _check_ratings(items: Iterable[pb.Item], scale: Scale) -> None:
    """The gateway has checked the outside ratings that name their own scale."""
    advice = " of the domain; give its own in rating_scale"
    for index, item in enumerate(items):
        if item.HasField("rating") and not item.HasField("rating_scale"):
            check_on_scale(f"items[{index}].rating", item, (scale.low, scale.high), advice)


def _read_item(item: pb.Item, scale: Scale) -> ItemWrite:
    hidden = item.hidden if item.HasField("hidden") else None
    return ItemWrite(item.item_id, read_details(item, scale), hidden, item.deleted)
