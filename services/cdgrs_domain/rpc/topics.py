"""TopicService for one domain."""

from collections.abc import Iterable

from cdgrs.errors import not_found
from cdgrs.v1 import topic_service_pb2 as pb
from cdgrs_domain.data.matrix import interest
from cdgrs_domain.models.ctr import TopicSpace
from cdgrs_domain.rpc.item_messages import find_item
from cdgrs_domain.serving.store import ServingStore

_WORDS = 8
_TOPICS_IN_A_MIX = 5


class TopicServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def ListTopics(self, request: pb.ListTopicsRequest) -> pb.ListTopicsResponse:
        loaded = (await self._store.current()).view().loaded
        if not loaded or not loaded.fitted.topics.n_topics:
            return pb.ListTopicsResponse()
        sizes = loaded.fitted.topics.lda.theta.sum(axis=0)
        shares = sorted(enumerate((sizes / sizes.sum()).tolist()), key=lambda each: -each[1])
        return pb.ListTopicsResponse(topics=_topics(loaded.space, shares))

    async def GetTopicMix(self, request: pb.GetTopicMixRequest) -> pb.GetTopicMixResponse:
        domain = await self._store.current()
        space = loaded.space if (loaded := domain.view().loaded) else None
        if request.item_id:
            row = find_item(domain, request.item_id)
            mix = space.topics_of_item(row, _TOPICS_IN_A_MIX) if space else []
        else:
            items, values = domain.ratings.matrix.by_user.line(
                domain.ratings.users.rows_of_ids([request.user_id])[0]
            )
            if not len(items):
                raise not_found("user_id", f"this user has no rating or visit in {domain.name}")
            mix = (
                space.topics_of_user(space.user_vector(items, interest(values)), _TOPICS_IN_A_MIX)
                if space
                else []
            )
        return pb.GetTopicMixResponse(topics=_topics(space, mix) if space else [])


def _topics(space: TopicSpace, shares: Iterable[tuple[int, float]]) -> list[pb.Topic]:
    return [pb.Topic(topic_id=n, words=space.model.top_words(n, _WORDS), weight=share) for n, share in shares]
