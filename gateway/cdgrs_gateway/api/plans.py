"""PlanService. Each stop is a recommendation's query, and the aggregator searches their candidates."""

import asyncio

from cdgrs.errors import CdgrsError
from cdgrs.names import AGGREGATOR
from cdgrs.outcome_cells import PLANS
from cdgrs.v1 import plan_service_pb2 as pb
from cdgrs.v1.constraints_pb2 import VISITED_KEEP, Constraints
from cdgrs.v1.planner_service_pb2 import SearchPlansRequest
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest
from cdgrs_gateway.api.parts import GatewayParts
from cdgrs_gateway.api.recommendations.degradation import mark_missing
from cdgrs_gateway.api.recommendations.query import RecommendQuery
from cdgrs_gateway.people.directory import Directory
from cdgrs_gateway.recommend.saved_answer import AnswerDetails

_CONTEXT_SECONDS = 3
_SEARCH_SECONDS = 55  # The first search on a machine may have to compile its kernels.


class PlanService:
    def __init__(self, parts: GatewayParts) -> None:
        self._parts = parts

    async def Plan(self, request: pb.PlanRequest) -> pb.PlanResponse:
        parts = self._parts
        directory, stale = await parts.follower.current(), parts.follower.stale
        queries = [_query(request, number, directory) for number in range(len(request.stops))]
        domains, member_ids = list({stop.domain for stop in request.stops}), queries[0].member_ids
        fetched = await asyncio.gather(
            *(parts.contexts.get(domain, member_ids, request.model, _CONTEXT_SECONDS) for domain in domains)
        )
        unreachable = [name for contexts in fetched for name in contexts.unreachable]
        if not await parts.vetoes.catch_up():
            unreachable.append(AGGREGATOR)

        search = SearchPlansRequest(request=request)
        for query in queries:
            stop, asked = search.stops.add(), query.request.constraints
            query.write_query(stop.query, fetched[domains.index(query.request.domain)].by_user, parts.vetoes)
            stop.has_needs = _needs(stop.query.constraints) != _needs(asked)
        reply = await parts.backends.aggregator.call("SearchPlans", search, timeout=_SEARCH_SECONDS)
        for domain, generation in reply.generations.items():
            parts.contexts.note_generation(domain, generation)
        answer: pb.PlanResponse = reply.answer
        mark_missing(answer, unreachable, stale or answer.stale or any(each.stale for each in fetched))
        if answer.plans:
            queries[0].note_turns(reply, "the first plan has one of their own favourites")
            if not stale:
                answer.answer_id = self._save(request, queries[0], answer)
        return answer

    def _save(self, request: pb.PlanRequest, query: RecommendQuery, answer: pb.PlanResponse) -> str:
        plans = [[(stop.domain, stop.item_id) for stop in plan.stops] for plan in answer.plans]
        details = AnswerDetails(request.label, query.details.model, PLANS, plans=plans)
        return self._parts.history.save(
            "", query.member_ids, request.group_id, [], query.asked, details, query.favourites
        )


def _query(request: pb.PlanRequest, number: int, directory: Directory) -> RecommendQuery:
    try:
        return RecommendQuery(_as_recommendation(request, request.stops[number]), directory)
    except CdgrsError as error:
        if error.message.startswith("constraints."):  # Its other fields are the whole plan's.
            raise CdgrsError(error.code, f"stops[{number}].{error.message}") from None
        raise


def _as_recommendation(request: pb.PlanRequest, stop: pb.Stop) -> RecommendRequest:
    asked = RecommendRequest(
        domain=stop.domain,
        member_ids=request.member_ids,
        group_id=request.group_id,
        model=request.model,
        member_weights=request.member_weights,
        ignore_needs=request.ignore_needs,
        ignore_turns=request.ignore_turns,
        constraints=stop.constraints,
        search=stop.search.strip(),
    )
    wanted = asked.constraints
    wanted.keep_unknown |= request.keep_unknown
    wanted.visited = wanted.visited or request.visited
    if stop.item_id:
        wanted.shortlist_item_ids[:], wanted.visited, wanted.keep_unknown = [stop.item_id], VISITED_KEEP, True
    return asked


def _needs(constraints: Constraints) -> tuple[object, ...]:
    """Return the conditions that members' needs can narrow."""
    return constraints.HasField("max_price"), constraints.max_price, set(constraints.all_tags)
