"""Predicting many ratings, a chunk of distinct users at a time."""

import numpy as np

from cdgrs.errors import CdgrsError
from cdgrs.model_needs import MODEL_NEEDS
from cdgrs.names import AGGREGATOR
from cdgrs.v1.aggregator_service_pb2 import GetBatchContextRequest, GetBatchContextResponse
from cdgrs.v1.domain_service_pb2 import EstimateRequest
from cdgrs.v1.recommendation_service_pb2 import PredictRequest, PredictResponse
from cdgrs_gateway.api.recommendations.degradation import mark_missing
from cdgrs_gateway.backends import Backends, a_few_at_once

_USERS_A_CALL = 400  # A domain answers nobody else while it searches for their neighbours.
_CONTEXT_SECONDS, _CONTEXT_SECONDS_A_USER = 3, 0.03


async def predict(backends: Backends, request: PredictRequest) -> PredictResponse:
    places: dict[str, int] = {}
    users = np.array([places.setdefault(user_id, len(places)) for user_id in request.user_ids], np.int64)
    user_ids, item_ids = list(places), np.array(list(request.item_ids), object)
    predictions = np.empty(len(users))

    async def estimate(first: int) -> tuple[list[str], bool]:
        chunk, pairs = (
            user_ids[first : first + _USERS_A_CALL],
            (users >= first) & (users < first + _USERS_A_CALL),
        )
        fetched = await _fetch_context(backends, request, chunk)
        question = EstimateRequest(
            user_ids=chunk,
            context=fetched.context,
            user_indexes=(users[pairs] - first).tolist(),
            item_ids=item_ids[pairs].tolist(),
            model=request.model,
            ignore_influence=request.ignore_influence or request.target_domain_only,
        )
        reply = await backends.domains[request.domain].call("Estimate", question)
        predictions[pairs] = reply.predictions
        return list(fetched.unreachable), fetched.stale or reply.stale

    gaps = await a_few_at_once(estimate, range(0, len(user_ids), _USERS_A_CALL))
    response = PredictResponse(predictions=predictions.tolist())
    mark_missing(response, [name for names, _ in gaps for name in names], any(stale for _, stale in gaps))
    return response


async def _fetch_context(
    backends: Backends, request: PredictRequest, user_ids: list[str]
) -> GetBatchContextResponse:
    if request.target_domain_only or MODEL_NEEDS[request.model].to_predict is None:
        return GetBatchContextResponse()
    question = GetBatchContextRequest(domain=request.domain, user_ids=user_ids, model=request.model)
    seconds = _CONTEXT_SECONDS + _CONTEXT_SECONDS_A_USER * len(user_ids)
    try:
        return await backends.aggregator.call("GetBatchContext", question, timeout=seconds)
    except CdgrsError:
        return GetBatchContextResponse(unreachable=[AGGREGATOR])
