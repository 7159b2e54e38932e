"""DomainService: what the gateway and the aggregator ask."""

import numpy as np

from cdgrs import context_wire as wire
from cdgrs.paging import BatchRoom
from cdgrs.runtime.pacing import paced
from cdgrs.user_context import keys_of
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs_domain.data.storage.store import position_of
from cdgrs_domain.models.item_stats import summarise
from cdgrs_domain.rpc.answers import write_ranking
from cdgrs_domain.rpc.item_messages import find_item, write_stats
from cdgrs_domain.rpc.neighborhoods import describe_users
from cdgrs_domain.rpc.queries import MODELS, decode_context, read_query
from cdgrs_domain.rpc.status import write_status
from cdgrs_domain.serving.contributors import find_contributors
from cdgrs_domain.serving.prediction import predict
from cdgrs_domain.serving.ranking import rank_in_turns
from cdgrs_domain.serving.store import ServingStore


class DomainServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def Rank(self, request: pb.RankRequest) -> pb.RankResponse:
        domain = await self._store.current()
        response = pb.RankResponse(generation=domain.published, stale=self._store.follower.stale)
        room = BatchRoom()
        async for message in paced(request.queries):
            query, ranking = read_query(message), response.rankings.add()
            await write_ranking(ranking, domain, query, await rank_in_turns(domain, query), message.brief)
            room.require(ranking.ByteSize())
        return response

    async def Estimate(self, request: pb.EstimateRequest) -> pb.EstimateResponse:
        domain = await self._store.current()
        context = decode_context(request.context, len(request.user_ids))
        people = domain.people(keys_of(request.user_ids), context, not request.ignore_influence)
        items = domain.catalogue.ids.rows(request.item_ids)
        predictions = predict(domain, MODELS[request.model], people, np.array(request.user_indexes), items)
        return pb.EstimateResponse(predictions=predictions.tolist(), stale=self._store.follower.stale)

    async def GetNeighborhood(self, request: pb.GetNeighborhoodRequest) -> pb.GetNeighborhoodResponse:
        domain = await self._store.current()
        matrix, view = domain.ratings.matrix, domain.view(request.generation)
        rows = domain.ratings.users.rows(wire.read_keys(request.user_keys))
        # Another generation's embeddings would be in another space.
        embedding = view.state.embedding if request.generation in domain.fits else None
        neighborhoods = await describe_users(
            request,
            matrix,
            rows,
            domain.catalogue.ids.ranks,
            view.state.baseline,
            embedding,
            domain.catalogue.points,
        )
        return pb.GetNeighborhoodResponse(neighborhoods=neighborhoods, stale=self._store.follower.stale)

    async def GetItemStats(self, request: pb.GetItemStatsRequest) -> pb.GetItemStatsResponse:
        domain = await self._store.current()
        rows = [find_item(domain, item_id, f"item_ids[{n}]") for n, item_id in enumerate(request.item_ids)]
        response = pb.GetItemStatsResponse(items=[write_stats(domain, row) for row in rows])
        if request.summary:
            response.summary.CopyFrom(wire.write_summary(summarise(domain.ratings.matrix)))
        return response

    async def FindContributors(self, request: pb.FindContributorsRequest) -> pb.FindContributorsResponse:
        domain = await self._store.current()
        people = domain.people(keys_of(request.user_ids), wire.read_context(request.context), True)
        contributors = find_contributors(
            domain.ratings.matrix, people, domain.catalogue.ids.row(request.item_id)
        )
        return pb.FindContributorsResponse(contributors=wire.write_peers(contributors))

    async def ResolveUsers(self, request: pb.ResolveUsersRequest) -> pb.ResolveUsersResponse:
        users = (await self._store.current()).ratings.users
        rows = users.rows(wire.read_keys(request.user_keys)).tolist()
        return pb.ResolveUsersResponse(user_ids=[users.ids[row] if row >= 0 else "" for row in rows])

    async def ListChangedUsers(self, request: pb.ListChangedUsersRequest) -> pb.ListChangedUsersResponse:
        if not request.position:
            return pb.ListChangedUsersResponse(position=position_of(self._store.follower.head))
        position, keys = await self._store.changed_users(request.position)
        return pb.ListChangedUsersResponse(position=position, user_keys=np.array(keys, np.uint64).tobytes())

    async def DescribeDomain(self, request: pb.DescribeDomainRequest) -> pb.DescribeDomainResponse:
        if not request.as_loaded:
            await self._store.current()
        return pb.DescribeDomainResponse(status=write_status(self._store))

    async def Publish(self, request: pb.PublishRequest) -> pb.PublishResponse:
        await self._store.publish(request.generation)
        await self._store.current()
        return pb.PublishResponse()
