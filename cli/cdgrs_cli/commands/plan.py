"""`cdgrs plan`."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated

import typer

from cdgrs import limits
from cdgrs_cli.commands.choices import IgnoreTurns, Label
from cdgrs_cli.options import (
    IgnoreNeeds,
    Json,
    ModelName,
    VisitedRule,
    named_numbers,
    option,
    point,
    with_option_groups,
)
from cdgrs_cli.terminal import note, print_json

if TYPE_CHECKING:
    from cdgrs.v1.plan_service_pb2 import PlanResponse

_STOP = (
    "DOMAIN:MINUTES, then any of ,search= ,item= ,after= ,before= ,tag= ,any-tag= ,no-tag= ,min-price= "
    ",max-price= ,near= ,within-km= ,exclude= ,shortlist= ,visited=. Repeatable, in the day's order."
)


@dataclass(frozen=True)
class DayOptions:
    """The fields of the request that need no reading."""

    group_id: Annotated[
        str | None, option("--group", metavar="GROUP", help="A saved group, instead of members.")
    ] = None
    travel_mode: Annotated[
        str | None, option("--by", metavar="walk|cycle|drive", help="walk by default.")
    ] = None
    max_leg_km: Annotated[
        float | None, option(metavar="KM", help="The longest leg; usually 3, 10 or 30.")
    ] = None
    budget: Annotated[float | None, option(metavar="PRICE", help="The most that the prices add up to.")] = (
        None
    )
    keep_unknown: Annotated[bool, option("--keep-unknown", help="Keep unknown prices and hours.")] = False
    visited: VisitedRule = None
    model: ModelName = None
    ignore_needs: IgnoreNeeds = False
    ignore_turns: IgnoreTurns = False
    label: Label = ""
    max_plans: Annotated[
        int, typer.Option("--limit", "-n", min=1, max=limits.PLANS, metavar="N", help="The number of plans.")
    ] = limits.PLANS


@with_option_groups
def plan(
    day: DayOptions,
    stops: Annotated[list[str], option("--stop", metavar="STOP", help=_STOP)],
    members: Annotated[list[str] | None, typer.Argument(metavar="MEMBER...", help="The users' ids.")] = None,
    start: Annotated[
        str | None, option(metavar="TIME", help="'10:00', 'Saturday 10:00' or ISO 8601. Now by default.")
    ] = None,
    end: Annotated[str | None, option(metavar="TIME", help="When the last visit must be over.")] = None,
    time_zone: Annotated[
        str | None, option(metavar="ZONE", help="Of the times. That of the places by default.")
    ] = None,
    origins: Annotated[
        list[str] | None,
        option("--from", metavar="LAT,LON", help="Start from here. Repeatable: the longest trip counts."),
    ] = None,
    weights: Annotated[
        list[str] | None, option("--weight", metavar="USER=W", help="A member's say. Repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Plan a day across domains. If there is no plan, say what to loosen and end with status 1."""
    from datetime import UTC, datetime

    from cdgrs.client import Client
    from cdgrs.hours import is_zone
    from cdgrs_cli.plans.clock import likely_zone, read_time
    from cdgrs_cli.plans.printing import print_plans
    from cdgrs_cli.plans.stops import read_stop

    if time_zone and not is_zone(time_zone):
        raise typer.BadParameter(
            f"{time_zone!r} is not a zone such as Europe/Helsinki", param_hint="--time-zone"
        )
    now, points = datetime.now(UTC), [place for text in origins or () if (place := point("--from", text))]
    domain = read_stop(stops[0], str(UTC), now).domain

    def ask(client: Client, zone: str) -> "PlanResponse":
        start_time = read_time("--start", start, zone, now) if start else now
        return client.plan(
            members or (),
            start_time=start_time,
            stops=[read_stop(text, zone, start_time) for text in stops],
            end_time=read_time("--end", end, zone, start_time) if end else None,
            start_points=points,
            member_weights=named_numbers("--weight", weights),
            **asdict(day),
        )

    with Client() as client:
        answer = ask(client, zone := time_zone or likely_zone(client, domain, points))
        found = answer.plans[0].stops[0].time_zone if answer.plans else ""
        if not time_zone and found not in ("", zone):  # The catalogue spans several zones.
            answer = ask(client, found)
    if as_json:
        print_json(answer)
    else:
        print_plans(answer)
    if not answer.plans:
        note(f"There is no plan. {answer.obstacle.text}")
        raise typer.Exit(1)
