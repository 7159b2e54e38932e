"""The client's methods for ItemService and TopicService."""

from collections.abc import Iterable
from functools import partial
from typing import Any, Unpack

from cdgrs import limits
from cdgrs.client.arguments import Conditions, Names, constraints, listed, new_request_id
from cdgrs.client.frame_calls import frame_written
from cdgrs.client.frame_rows import messages
from cdgrs.client.frames import Frame, is_frame
from cdgrs.client.parts import all_written
from cdgrs.client.stubs import Methods, unary
from cdgrs.v1 import item_service_pb2 as pb
from cdgrs.v1 import topic_service_pb2 as topics


class CatalogueMethods(Methods):
    """A domain's items and their topics."""

    @unary
    def put_items(
        self, domain: str, items: Frame | Iterable[pb.Item], *, update_fields: Names = ()
    ) -> pb.PutItemsResponse:
        """Store items, unless one is invalid. Each replaces the one with its id, or its `update_fields`."""
        fields = listed(update_fields)
        send = partial(self._put_items, domain, fields)
        if is_frame(items):
            most_rows = limits.UPDATED_ROWS if fields else limits.BATCH_ROWS
            return self._connection.complete(frame_written(send, messages(items, pb.Item, domain), most_rows))
        return self._connection.complete(all_written(send, list(items)))

    def _put_items(self, domain: str, fields: list[str], items: Iterable[pb.Item]) -> pb.PutItemsResponse:
        request = pb.PutItemsRequest(
            domain=domain, items=items, update_fields=fields, request_id=new_request_id()
        )
        return self.stubs.item.PutItems(request)

    @unary
    def get_item(self, domain: str, item_id: str) -> pb.GetItemResponse:
        """Return an item and its rating statistics."""
        return self.stubs.item.GetItem(pb.GetItemRequest(domain=domain, item_id=item_id))

    @unary
    def list_items(
        self, domain: str, *, page_size: int = 0, page_token: str = "", show_deleted: bool = False
    ) -> pb.ListItemsResponse:
        """Return a page of the catalogue, hidden items included."""
        return self.stubs.item.ListItems(
            pb.ListItemsRequest(
                domain=domain, page_size=page_size, page_token=page_token, show_deleted=show_deleted
            )
        )

    @unary
    def hide_item(self, domain: str, item_id: str, *, undo: bool = False) -> pb.HideItemResponse:
        """Keep an item out of every answer, or let it back in."""
        request = pb.HideItemRequest(domain=domain, item_id=item_id, undo=undo, request_id=new_request_id())
        return self.stubs.item.HideItem(request)

    @unary
    def delete_item(self, domain: str, item_id: str) -> pb.DeleteItemResponse:
        """Drop an item's details and keep it out of answers until it is put again."""
        return self.stubs.item.DeleteItem(
            pb.DeleteItemRequest(domain=domain, item_id=item_id, request_id=new_request_id())
        )

    @unary
    def list_similar_items(
        self, domain: str, item_id: str, *, page_size: int = 0, **conditions: Unpack[Conditions]
    ) -> pb.ListSimilarItemsResponse:
        """Return the items most like one item. It takes the constraints of `recommend`."""
        request = pb.ListSimilarItemsRequest(
            domain=domain, item_id=item_id, page_size=page_size, constraints=constraints(**conditions)
        )
        return self.stubs.item.ListSimilarItems(request)

    @unary
    def search_items(
        self, domain: str, search: str, *, page_size: int = 0, **conditions: Unpack[Conditions]
    ) -> pb.SearchItemsResponse:
        """Find items by a name, its beginning, or either with a typo. It takes the same constraints."""
        request = pb.SearchItemsRequest(
            domain=domain, search=search, page_size=page_size, constraints=constraints(**conditions)
        )
        return self.stubs.item.SearchItems(request)

    @unary
    def list_tags(
        self, domain: str, *, prefix: str = "", page_size: int = 0, page_token: str = ""
    ) -> pb.ListTagsResponse:
        """Return a page of the tags in use, with their counts, the most used first."""
        request = pb.ListTagsRequest(domain=domain, prefix=prefix, page_size=page_size, page_token=page_token)
        return self.stubs.item.ListTags(request)

    @unary
    def list_topics(self, domain: str) -> topics.ListTopicsResponse:
        """Return every topic of a domain."""
        return self.stubs.topic.ListTopics(topics.ListTopicsRequest(domain=domain))

    @unary
    def get_topic_mix(
        self, domain: str, *, item_id: str | None = None, user_id: str | None = None
    ) -> topics.GetTopicMixResponse:
        """Return the main topics of an item or of a user's taste."""
        subject: dict[str, Any] = {"item_id": item_id, "user_id": user_id}
        return self.stubs.topic.GetTopicMix(topics.GetTopicMixRequest(domain=domain, **subject))
