"""The checks of a plan's request that span several fields."""

from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs import checks, limits
from cdgrs.errors import invalid
from cdgrs.v1.plan_service_pb2 import PlanRequest, Stop

_LAST_SECOND = 32_503_680_000  # the start of the year 3000


def check_time(field: str, time: Timestamp) -> None:
    if not (0 <= time.seconds < _LAST_SECOND and 0 <= time.nanos < 10**9):
        raise invalid(field, "must be from 1970 to 2999")


def check_stop(at: str, stop: Stop) -> None:
    if stop.constraints.open_at:
        raise invalid(at + "constraints.open_at", "is set by the plan; use earliest_time and latest_time")
    if stop.item_id and stop.constraints.shortlist_item_ids:
        raise invalid(at + "item_id", "give either this or constraints.shortlist_item_ids, not both")
    if stop.HasField("latest_time") and stop.earliest_time.seconds > stop.latest_time.seconds:
        raise invalid(at + "earliest_time", "is after latest_time")


def check_plan(at: str, request: PlanRequest) -> None:
    checks.check_members(at[:-1], request.member_ids, request.group_id)
    if not request.HasField("start_time"):
        raise invalid(at + "start_time", "is required")
    if not (stops := request.stops):
        raise invalid(at + "stops", "is required")
    if (minutes := sum(stop.minutes for stop in stops)) > limits.PLAN_MINUTES:
        raise invalid(
            at + "stops", f"{minutes} minutes in all are more than the limit of {limits.PLAN_MINUTES}"
        )
    _check_in_day(at, request, "end_time", request)
    fixed: dict[tuple[str, str], int] = {}
    for number, stop in enumerate(stops):
        here = f"{at}stops[{number}]."
        _check_in_day(here, stop, "latest_time", request)
        _check_in_day(here, stop, "earliest_time", request, may_be_past=True)
        if not stop.minutes and not (number in (0, len(stops) - 1) and minutes):
            raise invalid(here + "minutes", "must be at least 1, unless the day only starts or ends there")
        if stop.item_id and (first := fixed.setdefault((stop.domain, stop.item_id), number)) != number:
            raise invalid(
                here + "item_id", f"is stops[{first}] too, and no place comes twice; use start_points"
            )


def _check_in_day(
    at: str, owner: PlanRequest | Stop, name: str, request: PlanRequest, may_be_past: bool = False
) -> None:
    if owner.HasField(name):  # type: ignore[arg-type]
        seconds = getattr(owner, name).seconds - request.start_time.seconds
        if seconds < 0 and not may_be_past:
            raise invalid(at + name, "is before start_time")
        if seconds > 60 * limits.PLAN_MINUTES:
            raise invalid(at + name, f"is more than {limits.PLAN_MINUTES // 60} hours after start_time")
