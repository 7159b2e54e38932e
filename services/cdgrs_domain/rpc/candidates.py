"""CandidateService: what the aggregator asks for a plan."""

from datetime import UTC, datetime

from cdgrs.candidate_wire import ID_SEPARATOR, write_candidates
from cdgrs.hours import Moment
from cdgrs.v1 import candidate_service_pb2 as pb
from cdgrs.v1.domain_service_pb2 import Ranking
from cdgrs.v1.position_pb2 import Position
from cdgrs_domain.data import geography
from cdgrs_domain.rpc.answers import add_members, write_ranking
from cdgrs_domain.rpc.item_messages import zone_of
from cdgrs_domain.rpc.queries import read_query
from cdgrs_domain.serving.candidates.finding import StopQuery, find_candidates
from cdgrs_domain.serving.candidates.visits import Visit
from cdgrs_domain.serving.ranking import rank_in_turns
from cdgrs_domain.serving.store import ServingStore

CANDIDATE_SERVICE = pb.DESCRIPTOR.services_by_name["CandidateService"]


class CandidateServicer:
    def __init__(self, store: ServingStore) -> None:
        self._store = store

    async def ListCandidates(self, request: pb.ListCandidatesRequest) -> pb.ListCandidatesResponse:
        domain, stop = await self._store.current(), _read_stop(request)
        supply = await find_candidates(domain, stop)
        response = pb.ListCandidatesResponse(
            item_ids=ID_SEPARATOR.join(map(domain.catalogue.ids.ids.__getitem__, supply.rows.tolist())),
            complete=supply.complete,
            emptied_by=supply.emptied_by,
            generation=domain.published,
            stale=self._store.follower.stale,
        )
        add_members(response, stop.group, supply.answer)
        if supply.candidates:
            write_candidates(supply.candidates, response)
        return response

    async def DescribePlaces(self, request: pb.DescribePlacesRequest) -> pb.DescribePlacesResponse:
        domain, query, ranking = await self._store.current(), read_query(request.query), Ranking()
        await write_ranking(ranking, domain, query, await rank_in_turns(domain, query), brief=False)
        response = pb.DescribePlacesResponse()
        for entry in ranking.answer.recommendations:
            response.places.add(
                item_id=entry.item_id, item=entry.item, time_zone=zone_of(entry.item), reasons=entry.reasons
            )
        return response


def _read_stop(request: pb.ListCandidatesRequest) -> StopQuery:
    start = Moment(datetime.fromtimestamp(60 * request.start_minute, UTC))
    last_opening = request.last_opening if request.HasField("last_opening") else None
    return StopQuery(
        group=read_query(request.query),
        visit=Visit(start, request.earliest, request.latest, request.minutes, last_opening),
        keep_unknown_hours=request.keep_unknown_hours,
        has_budget=request.has_budget,
        circles=[(_position(circle.centre), circle.km) for circle in request.circles],
        start_points=list(map(_position, request.start_points)),
        most=request.most,
    )


def _position(message: Position) -> geography.Position:
    return message.latitude, message.longitude
