"""The methods of ItemService that look for items and tags."""

from dataclasses import replace
from itertools import islice

import numpy as np

from cdgrs.errors import invalid
from cdgrs.paging import DEFAULT_LIST_SIZE, Room, make_token, read_token
from cdgrs.v1 import constraints_pb2
from cdgrs.v1 import item_service_pb2 as pb
from cdgrs_domain.data.catalogue import Catalogue
from cdgrs_domain.rpc.item_messages import find_item, write_item
from cdgrs_domain.rpc.listed_places import Entries, add_places
from cdgrs_domain.rpc.queries import read_constraints
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.search.names import find_by_name
from cdgrs_domain.serving.search.similar import find_similar
from cdgrs_domain.serving.search.tag_counts import TagCounts, tag_count, with_prefix
from cdgrs_domain.serving.store import ServingStore

_LIST_SIZE = 10
_ENTRIES_A_STEP = 100


class ItemSearchMethods:
    def __init__(self, store: ServingStore) -> None:
        self._store = store
        self._tag_counts = TagCounts()

    async def SearchItems(self, request: pb.SearchItemsRequest) -> pb.SearchItemsResponse:
        domain, wanted = await self._store.searchable(), _without_members(request.constraints)
        rows = find_by_name(domain, request.search, wanted, request.page_size or _LIST_SIZE)
        response = pb.SearchItemsResponse()
        _fill([response.items.add() for _ in rows], domain.catalogue, wanted, rows)
        return response

    async def ListSimilarItems(self, request: pb.ListSimilarItemsRequest) -> pb.ListSimilarItemsResponse:
        domain, wanted = await self._store.searchable(), _without_members(request.constraints)
        row = find_item(domain, request.item_id)
        rows, similarities = find_similar(domain, row, wanted, request.page_size or _LIST_SIZE)
        response = pb.ListSimilarItemsResponse()
        entries = [response.items.add(similarity=similarity) for similarity in similarities.tolist()]
        _fill(entries, domain.catalogue, wanted, rows)
        return response

    async def ListTags(self, request: pb.ListTagsRequest) -> pb.ListTagsResponse:
        listing, after = f"tags {request.domain} {request.prefix}".encode(), None
        if request.page_token:
            count, *tag = read_token("page_token", listing, request.page_token)
            after = tag_count("\n".join(tag), int(count))
        counts = await self._tag_counts.of((await self._store.current()).item_filter())
        size = request.page_size or DEFAULT_LIST_SIZE
        page = list(islice(with_prefix(counts, request.prefix, after), size + 1))
        tags = [pb.TagCount(tag=each.tag, count=-each.minus_count) for each in page[:size]]
        token = make_token(listing, [str(tags[-1].count), tags[-1].tag]) if len(page) > size else ""
        return pb.ListTagsResponse(tags=tags, next_page_token=token)


def _without_members(message: constraints_pb2.Constraints) -> Constraints:
    if message.near_homes:
        raise invalid("constraints.near_homes", "needs members, and this call has none")
    return replace(read_constraints(message), visited="keep")


def _fill(entries: Entries, catalogue: Catalogue, wanted: Constraints, rows: np.ndarray) -> None:
    """These lists have no next page, so one that does not fit is refused."""
    room = Room()
    for start in range(0, len(rows), _ENTRIES_A_STEP):
        step = slice(start, start + _ENTRIES_A_STEP)
        add_places(entries[step], catalogue, wanted, rows[step])
        for place, entry in enumerate(entries[step], start):
            if not entry.HasField("item"):  # It is rated, but not in the catalogue.
                entry.item.CopyFrom(write_item(catalogue, rows[place]))
            if not room.take(entry.ByteSize()):
                raise invalid("page_size", f"these items are so long that a reply holds {place}")
