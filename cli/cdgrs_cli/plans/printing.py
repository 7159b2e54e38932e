"""Plans, as a person reads them."""

from collections.abc import Collection
from datetime import datetime
from zoneinfo import ZoneInfo

from google.protobuf.timestamp_pb2 import Timestamp

from cdgrs.v1.plan_service_pb2 import Plan, PlannedStop, PlanResponse
from cdgrs_cli.terminal import note, note_gaps, print_table, printable

_MEMBERS_SHOWN = 6


def print_plans(answer: PlanResponse) -> None:
    """Print each plan's stops with the members' shares. Times are on each place's own clock."""
    members = [member.user_id for member in answer.members if member.user_id not in answer.unknown_member_ids]
    for number, plan in enumerate(answer.plans, 1):
        if number > 1:
            print()
        print(printable(f"Plan {number}: {_summary(plan)}"))
        shown = members[:_MEMBERS_SHOWN]
        print_table(
            ["time", "getting there", "item", "name", *shown, "price", "hours", "why"],
            (_row(stop, shown) for stop in plan.stops),
        )
        if len(plan.stops) > 1 and shown:
            print(printable(f"Best stop: {_best_stops(plan, shown)}"))
    if answer.turns.text:
        print(f"\n{printable(answer.turns.text)}")
    if answer.answer_id:
        print(f"\nAnswer: {answer.answer_id}")
    if answer.unknown_member_ids:
        note(f"warning: nothing is known of {', '.join(answer.unknown_member_ids)}")
    note_gaps(answer.unreachable, answer.stale)


def _summary(plan: Plan) -> str:
    first = plan.stops[0]
    parts = [
        f"{_local(first.arrive_time, first):%A %Y-%m-%d} ({first.time_zone or 'UTC'})",
        f"{plan.distance_km:.1f} km in {plan.travel_minutes} min",
    ]
    if plan.wait_minutes:
        parts.append(f"{plan.wait_minutes} min to spare")
    if plan.HasField("cost"):
        whole = all(stop.item.HasField("price") for stop in plan.stops)
        parts.append(f"costs {'' if whole else 'at least '}{plan.cost:.10g}")
    return ", ".join(parts)


def _row(stop: PlannedStop, members: list[str]) -> list[object]:
    arrive, leave = (f"{_local(time, stop):%H:%M}" for time in (stop.arrive_time, stop.leave_time))
    visit = stop.leave_time != stop.arrive_time
    way = [f"{stop.distance_km:.2f} km, {stop.travel_minutes} min"] * bool(stop.travel_minutes)
    way += [f"wait {stop.wait_minutes} min"] * bool(stop.wait_minutes)
    return [
        f"{arrive}-{leave}" if visit else arrive,
        ", ".join(way),
        stop.item_id,
        stop.item.name,
        *(f"{stop.shares[member]:.0%}" for member in members),
        f"{stop.item.price:.10g}" if stop.item.HasField("price") else None,
        "unknown" if visit and not stop.open else None,
        stop.reasons[0].text if stop.reasons else None,
    ]


def _best_stops(plan: Plan, members: Collection[str]) -> str:
    fans: dict[int, list[str]] = {}
    for member in plan.members:
        if member.user_id in members:
            fans.setdefault(member.best_stop, []).append(member.user_id)
    return "; ".join(
        f"{plan.stops[stop].item.name or plan.stops[stop].item_id} for {', '.join(fans[stop])}"
        for stop in sorted(fans)
    )


def _local(time: Timestamp, stop: PlannedStop) -> datetime:
    return time.ToDatetime(ZoneInfo(stop.time_zone or "UTC"))
