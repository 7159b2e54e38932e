"""What a user would otherwise build: LensKit's user-kNN for each member, averaged, behind grpc.aio.

python -m benchmarks.peers.server ADDRESS TRAIN.csv
"""

import sys
from pathlib import Path

import grpc
import uvloop

from benchmarks.peers import lenskit_knn
from benchmarks.peers.pooled import Pooled
from cdgrs.v1.ranking_pb2 import Recommendation
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest, RecommendResponse


async def serve(address: str, train: Path) -> None:
    data = Pooled(train)
    scorer = lenskit_knn.fit(data)

    async def recommend(message: bytes, _: object) -> bytes:
        request = RecommendRequest.FromString(message)
        items = data.recommend(scorer, request.domain, request.member_ids)
        return RecommendResponse(
            recommendations=[Recommendation(item_id=i) for i in items]
        ).SerializeToString()

    handlers = {"Recommend": grpc.unary_unary_rpc_method_handler(recommend)}
    server = grpc.aio.server(
        handlers=[grpc.method_handlers_generic_handler("cdgrs.v1.RecommendationService", handlers)]
    )
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1], Path(sys.argv[2])))
