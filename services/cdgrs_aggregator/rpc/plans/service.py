"""PlannerService."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence

from cdgrs import limits
from cdgrs.candidate_wire import read_candidates
from cdgrs.v1 import planner_service_pb2 as pb
from cdgrs.v1.candidate_service_pb2 import DescribePlacesRequest, ListCandidatesResponse
from cdgrs.v1.plan_service_pb2 import PlanResponse
from cdgrs.v1.position_pb2 import Position
from cdgrs_aggregator.clients.candidates import ask_for_stops
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.planning.day import Obstacle
from cdgrs_aggregator.rpc.plans.answers import add_favourites, add_members, add_plans
from cdgrs_aggregator.rpc.plans.obstacles import write_obstacle
from cdgrs_aggregator.rpc.plans.question import PlanQuestion, position_of, say_of

PLANNER_SERVICE = pb.DESCRIPTOR.services_by_name["PlannerService"]

_SAMPLE = 1_000  # candidates for a stop, at first
_MOST_CANDIDATES = 400_000  # for all stops together, if the samples hold no plan
_MOST_SHARES = 8_000_000  # the same, times members
_TOO_MANY = "too_many"
_NO_USUAL_DAY = Obstacle(0, "time")  # A long day is tried next, so the cause is not looked for.

Replies = dict[int, ListCandidatesResponse]


class PlannerServicer:
    def __init__(self, domains: Domains) -> None:
        self._domains = domains
        self._full_round = asyncio.Lock()  # One at a time, so that their memory does not add up.

    async def SearchPlans(self, request: pb.SearchPlansRequest) -> pb.SearchPlansResponse:
        question, response = PlanQuestion(request), pb.SearchPlansResponse()
        replies: Replies = {}
        obstacle = await self._plan(question, replies, response)
        if obstacle and not question.is_widest:
            question, replies = PlanQuestion(request, long_day=True), {}
            obstacle = await self._plan(question, replies, response)
        if obstacle:
            write_obstacle(response.answer.obstacle, question, obstacle)
        add_members(response.answer, question, list(replies.values()))
        for number, reply in replies.items():
            response.generations[question.stops[number].domain] = reply.generation
            response.answer.stale |= reply.stale
        return response

    async def _plan(
        self, question: PlanQuestion, replies: Replies, response: pb.SearchPlansResponse
    ) -> Obstacle | None:
        """Ask for the fixed places, then for samples in reach of them, and if need be for every place."""
        stops = range(len(question.stops))
        if late := [n for n in stops if question.windows[n].earliest > question.windows[n].latest]:
            return Obstacle(
                next((n for n in late if question.stops[n].HasField("latest_time")), late[-1]), "time"
            )
        replies |= await self._candidates(
            question, (n for n in stops if question.stops[n].item_id), {}, _SAMPLE
        )
        if obstacle := _empty_stop(replies):
            return obstacle
        anchors = {n: position_of(read_candidates(reply).points[0]) for n, reply in replies.items()}
        obstacle = await self._round(question, replies, anchors, response, _SAMPLE)
        sampled = sum(not reply.complete for reply in replies.values())
        if obstacle and obstacle.condition == _TOO_MANY and sampled:
            most = min(_MOST_CANDIDATES, _MOST_SHARES // len(question.queries[0].query.members))
            async with self._full_round:
                obstacle = await self._round(question, replies, anchors, response, most // sampled)
        if not obstacle:
            await self._describe(question, response.answer)
        return obstacle

    async def _round(
        self,
        question: PlanQuestion,
        replies: Replies,
        anchors: Mapping[int, Position],
        response: pb.SearchPlansResponse,
        most: int,
    ) -> Obstacle | None:
        stops = range(len(question.stops))
        wanting = [n for n in stops if n not in replies or not replies[n].complete]
        replies |= await self._candidates(question, wanting, anchors, most)
        ordered = [replies[n] for n in stops]
        return _empty_stop(replies) or await asyncio.to_thread(_search, question, ordered, response)

    async def _candidates(
        self, question: PlanQuestion, stops: Iterable[int], anchors: Mapping[int, Position], most: int
    ) -> Replies:
        asked = {n: (question.stops[n].domain, question.for_domain(n, anchors, most)) for n in stops}
        return dict(
            zip(asked, await ask_for_stops(self._domains, "ListCandidates", asked.values()), strict=True)
        )

    async def _describe(self, question: PlanQuestion, answer: PlanResponse) -> None:
        asked = []
        for number, stop in enumerate(question.stops):
            request = DescribePlacesRequest(query=question.queries[number].query)
            request.query.page_size, request.query.find_favourites = len(answer.plans), False
            request.query.constraints.shortlist_item_ids[:] = [p.stops[number].item_id for p in answer.plans]
            asked.append((stop.domain, request))
        for number, reply in enumerate(await ask_for_stops(self._domains, "DescribePlaces", asked)):
            for place in reply.places:
                for plan in answer.plans:
                    if plan.stops[number].item_id == place.item_id:
                        plan.stops[number].MergeFrom(place)


def _empty_stop(replies: Replies) -> Obstacle | None:
    return min(
        (Obstacle(n, reply.emptied_by) for n, reply in replies.items() if reply.emptied_by), default=None
    )


def _search(
    question: PlanQuestion, replies: Sequence[ListCandidatesResponse], response: pb.SearchPlansResponse
) -> Obstacle | None:
    """This runs in a thread. An aggregator loads numba only here, once it is asked for a plan."""
    from cdgrs_aggregator.planning.obstacles import find_obstacle
    from cdgrs_aggregator.planning.search import find_plans
    from cdgrs_aggregator.planning.turns import with_turn

    day = question.day(list(map(read_candidates, replies)), say_of(replies))
    n_plans, due = question.request.max_plans or limits.PLANS, question.whose_turn(day.weights)
    routes, sure = find_plans(day, n_plans)
    if routes:
        routes = routes if due is None else with_turn(day, routes, due, n_plans)
        add_plans(response.answer, question, day, routes, [reply.item_ids for reply in replies])
        if question.queries[0].query.find_favourites:
            add_favourites(response, question, day, routes, due)
        return None
    if sure and all(reply.complete for reply in replies):
        return find_obstacle(day) if question.is_widest else _NO_USUAL_DAY
    sizes = [len(stop.places) for stop in day.candidates]
    return Obstacle(sizes.index(max(sizes)), _TOO_MANY)
