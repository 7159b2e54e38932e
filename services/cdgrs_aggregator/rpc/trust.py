"""TrustService: the trust that users have declared."""

from collections.abc import AsyncIterator

from cdgrs.mutual_edges import weight_of, with_reverses
from cdgrs.paging import page_by_id
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import trust_service_pb2 as pb
from cdgrs.v1.write_pb2 import WriteCounts
from cdgrs_aggregator.declared_store import additions, removals
from cdgrs_aggregator.store import AggregatorStore

_EDGES_A_MESSAGE = 5_000  # So many fit even with the longest ids.


class TrustServicer:
    def __init__(self, store: AggregatorStore) -> None:
        self._follower = store.follower
        self._journal = store.follower.journal

    async def PutTrust(self, request: pb.PutTrustRequest) -> pb.PutTrustResponse:
        by_truster: dict[str, list[tuple[str, float]]] = {}
        async for edge in paced(with_reverses(request.edges) if request.mutual else request.edges):
            by_truster.setdefault(edge.truster_id, []).append((edge.trustee_id, weight_of(edge)))
        graph = (await self._follower.certain()).declared
        changes = [change async for change in paced(additions(graph, by_truster))]
        counts = await self._journal.write(changes, request.request_id)
        return pb.PutTrustResponse(counts=WriteCounts(**counts._asdict()))

    async def DeleteTrust(self, request: pb.DeleteTrustRequest) -> pb.DeleteTrustResponse:
        pair = request.truster_id, request.trustee_id
        await self._journal.write(
            removals([pair, pair[::-1]] if request.mutual else [pair]), request.request_id
        )
        return pb.DeleteTrustResponse()

    async def ListTrust(self, request: pb.ListTrustRequest) -> pb.ListTrustResponse:
        weights = (await self._follower.current()).declared.edges_of(request.user_id, request.incoming)

        def edge(other: str) -> pb.TrustEdge:
            truster, trustee = (other, request.user_id) if request.incoming else (request.user_id, other)
            return pb.TrustEdge(truster_id=truster, trustee_id=trustee, weight=weights[other])

        query = f"trust\n{request.user_id}\n{request.incoming}"
        edges, token = page_by_id(sorted(weights), edge, query, request.page_size, request.page_token)
        return pb.ListTrustResponse(edges=edges, next_page_token=token)

    async def ExportTrust(self, request: pb.ExportTrustRequest) -> AsyncIterator[pb.ExportTrustResponse]:
        graph, part = (await self._follower.certain()).declared, pb.ExportTrustResponse()
        async for truster_id in paced(sorted(graph.user_ids[key] for key in graph.trustees)):
            for trustee_id, weight in sorted(graph.edges_of(truster_id).items()):
                part.edges.add(truster_id=truster_id, trustee_id=trustee_id, weight=weight)
                if len(part.edges) == _EDGES_A_MESSAGE:
                    yield part
                    part = pb.ExportTrustResponse()
        if part.edges:
            yield part
