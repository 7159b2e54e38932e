"""What each model needs from other domains. The gateway and the aggregator read this, not its name."""

from typing import NamedTuple, TypeAlias

from cdgrs.v1 import neighborhood_pb2, ranking_pb2
from cdgrs.v1.neighborhood_pb2 import Detail

ModelNumber: TypeAlias = ranking_pb2.Model.ValueType

NEIGHBOURS = neighborhood_pb2.DETAIL_PEARSON
EMBEDDINGS = neighborhood_pb2.DETAIL_TASTE
COUNTS = neighborhood_pb2.DETAIL_UNSPECIFIED


class ModelNeeds(NamedTuple):
    """How much each source domain must tell of a user. Models with equal needs share cached contexts."""

    to_rank: Detail.ValueType
    to_predict: Detail.ValueType | None  # None for a model that predicts from the target domain alone
    as_published: bool = False  # Its trust and reputation are Eq. 5 to 7, and nothing that users declare.


_BLEND = ModelNeeds(to_rank=EMBEDDINGS, to_predict=COUNTS)

MODEL_NEEDS = {
    ranking_pb2.MODEL_UNSPECIFIED: _BLEND,
    ranking_pb2.MODEL_BLEND: _BLEND,
    ranking_pb2.MODEL_PAPER: ModelNeeds(to_rank=NEIGHBOURS, to_predict=NEIGHBOURS, as_published=True),
    ranking_pb2.MODEL_CTR: ModelNeeds(to_rank=EMBEDDINGS, to_predict=None),
    ranking_pb2.MODEL_POPULAR: ModelNeeds(to_rank=EMBEDDINGS, to_predict=None),
}
