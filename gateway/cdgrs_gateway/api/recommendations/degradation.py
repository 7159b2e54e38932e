"""Saying what an answer had to do without."""

from collections.abc import Collection

from cdgrs.names import REDIS
from cdgrs.v1.plan_service_pb2 import PlanResponse
from cdgrs.v1.recommendation_service_pb2 import PredictResponse, RecommendResponse
from cdgrs_gateway import metrics


def mark_missing(
    answer: RecommendResponse | PredictResponse | PlanResponse, unreachable: Collection[str], stale: bool
) -> None:
    """Name the missing services in the answer, and count it as degraded."""
    if unreachable or stale:
        answer.stale = stale
        answer.unreachable[:] = sorted({*unreachable, REDIS} if stale else set(unreachable))
        for service in answer.unreachable:
            metrics.DEGRADED.labels(service).inc()
