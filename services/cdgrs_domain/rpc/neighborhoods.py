"""The answer to GetNeighborhood, from a replica's live ratings or from a trainer's snapshot."""

import numpy as np

from cdgrs.context_wire import write_neighborhoods
from cdgrs.runtime.workers import in_thread
from cdgrs.user_context import Neighborhoods
from cdgrs.v1 import neighborhood_pb2 as pb
from cdgrs.v1.domain_service_pb2 import GetNeighborhoodRequest
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.user_features import only_users, user_features, with_neighbours


async def describe_users(
    request: GetNeighborhoodRequest,
    matrix: Matrix,
    rows: np.ndarray,
    item_ranks: np.ndarray,
    baseline: Baseline,
    embedding: Embedding | None,
    points: np.ndarray,
) -> pb.Neighborhoods:
    """Describe the users in `rows`, in as much detail as was asked for."""
    embedding = embedding if request.detail == pb.DETAIL_TASTE else None
    features = user_features(matrix, baseline, rows, embedding, points if request.detail else None)
    if request.among_themselves:
        few = only_users(matrix, rows, item_ranks)
        return write_neighborhoods(await in_thread(with_neighbours, features, *few))
    if request.detail == pb.DETAIL_PEARSON:
        return write_neighborhoods(with_neighbours(features, matrix, rows, request.overlap_prior))
    return write_neighborhoods(Neighborhoods(features))
