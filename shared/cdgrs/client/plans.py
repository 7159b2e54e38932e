"""The client's method for PlanService."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Unpack

from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs.client.arguments import Names, QueryOptions, enum_value, listed, query
from cdgrs.client.stubs import Methods, unary
from cdgrs.errors import invalid
from cdgrs.v1 import plan_service_pb2 as pb
from cdgrs.v1.constraints_pb2 import Constraints, Visited
from cdgrs.v1.position_pb2 import Position
from cdgrs.v1.ranking_pb2 import Model


def stop(
    domain: str,
    minutes: int,
    *,
    item_id: str = "",
    earliest_time: datetime | None = None,
    latest_time: datetime | None = None,
    **conditions: Unpack[QueryOptions],
) -> pb.Stop:
    """Return one stop for `plan`. It takes `search` and the constraints as `recommend` does."""
    if others := conditions.keys() - {"search", *Constraints.DESCRIPTOR.fields_by_name}:
        raise TypeError(f"unexpected keyword argument {min(others)!r}")
    asked = query(domain, **conditions)
    return pb.Stop(
        domain=domain,
        minutes=minutes,
        constraints=asked.constraints,
        search=asked.search,
        earliest_time=_instant("earliest_time", earliest_time),
        latest_time=_instant("latest_time", latest_time),
        item_id=item_id,
    )


class PlanMethods(Methods):
    """Days out that cross domains."""

    @unary
    def plan(
        self,
        member_ids: Names = (),
        *,
        start_time: datetime,
        stops: Iterable[pb.Stop | tuple[str, int]],
        group_id: str | None = None,
        max_leg_km: float | None = None,
        budget: float | None = None,
        travel_mode: str | None = None,
        start_points: Iterable[tuple[float, float]] = (),
        end_time: datetime | None = None,
        keep_unknown: bool = False,
        visited: str | None = None,
        model: str | None = None,
        member_weights: Mapping[str, float] | None = None,
        ignore_needs: bool = False,
        ignore_turns: bool = False,
        max_plans: int = 0,
        label: str = "",
    ) -> pb.PlanResponse:
        """Plan a day. A stop is a domain and its minutes, or comes from `stop`. Times need a time zone."""
        request = pb.PlanRequest(
            member_ids=listed(member_ids),
            group_id=group_id or "",
            start_time=_instant("start_time", start_time),
            stops=[each if isinstance(each, pb.Stop) else stop(*each) for each in stops],
            max_leg_km=max_leg_km,
            budget=budget,
            travel_mode=enum_value(pb.TravelMode, travel_mode),
            start_points=[Position(latitude=north, longitude=east) for north, east in start_points],
            end_time=_instant("end_time", end_time),
            keep_unknown=keep_unknown,
            visited=enum_value(Visited, visited),
            model=enum_value(Model, model),
            member_weights=member_weights,
            ignore_needs=ignore_needs,
            ignore_turns=ignore_turns,
            max_plans=max_plans,
            label=label,
        )
        return self.stubs.plan.Plan(request)


def _instant(field: str, time: datetime | None) -> Timestamp | None:
    if time is None:
        return None
    if time.utcoffset() is None:
        raise invalid(field, "needs a time zone, such as that of the places")
    instant = Timestamp()
    instant.FromDatetime(time)
    return instant
