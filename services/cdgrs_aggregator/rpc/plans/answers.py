"""Plans, as their messages."""

import math
from collections.abc import Sequence

import numpy as np

from cdgrs.candidate_wire import ID_SEPARATOR
from cdgrs.v1.candidate_service_pb2 import ListCandidatesResponse
from cdgrs.v1.plan_service_pb2 import Plan, PlanResponse
from cdgrs.v1.planner_service_pb2 import SearchPlansResponse
from cdgrs_aggregator.planning.day import Day, Route
from cdgrs_aggregator.planning.favourites import has_favourite, mark_favourites
from cdgrs_aggregator.rpc.plans.question import PlanQuestion, say_of

_COST_DIGITS = 12  # significant ones, so that 0.1 and 0.2 make 0.3
_SHARE_DECIMALS = 6


def add_members(
    answer: PlanResponse, question: PlanQuestion, replies: Sequence[ListCandidatesResponse]
) -> None:
    """A member is unknown if no stop's domain knows them."""
    for asker in question.queries[0].query.members:
        answer.members.add(user_id=asker.user_id)
    if not replies:
        return
    for number, (member, weight) in enumerate(zip(answer.members, say_of(replies).tolist(), strict=True)):
        member.weight = weight
        member.bases.extend(sorted({basis for reply in replies for basis in reply.members[number].bases}))
    answer.unknown_member_ids.extend(sorted(set.intersection(*(set(r.unknown_member_ids) for r in replies))))


def add_plans(
    answer: PlanResponse, question: PlanQuestion, day: Day, routes: Sequence[Route], joined_ids: Sequence[str]
) -> None:
    item_ids = [joined.split(ID_SEPARATOR) for joined in joined_ids]
    for route in routes:
        plan = answer.plans.add(
            score=route.score, distance_km=route.km.sum(), travel_minutes=int(route.travel.sum())
        )
        _add_stops(plan, question, day, route, item_ids)
        _add_shares(plan, question, day, route)
        prices = [stop.prices[pick] for stop, pick in zip(day.candidates, route.picks, strict=True)]
        if known := [price for price in prices if not math.isnan(price)]:
            plan.cost = float(f"{math.fsum(known):.{_COST_DIGITS}g}")


def add_favourites(
    response: SearchPlansResponse, question: PlanQuestion, day: Day, routes: Sequence[Route], due: int | None
) -> None:
    """Nobody gives way on a day of fixed places."""
    if all(len(stop.places) == 1 for stop in day.candidates):
        return
    members, marks = question.queries[0].query.members, mark_favourites(day)
    had = np.array([has_favourite(marks, route) for route in routes])
    for member in np.flatnonzero(day.weights).tolist():
        response.favourites.add(
            user_id=members[member].user_id, places=np.flatnonzero(had[:, member]).tolist()
        )
    if due is not None and had[0, due]:
        response.turn_member_id = members[due].user_id


def _add_stops(plan: Plan, question: PlanQuestion, day: Day, route: Route, item_ids: list[list[str]]) -> None:
    left = 0
    for number, (pick, begin, km, travel) in enumerate(zip(*(a.tolist() for a in route[:4]), strict=True)):
        stop = plan.stops.add(
            domain=question.stops[number].domain,
            item_id=item_ids[number][pick],
            distance_km=km,
            travel_minutes=travel,
            wait_minutes=begin - left - travel,
        )
        left = begin + day.minutes[number]
        stop.arrive_time.seconds = 60 * (question.start_minute + begin)
        stop.leave_time.seconds = 60 * (question.start_minute + left)
        if day.minutes[number] and day.candidates[number].sure_begins.allows(pick, begin):
            stop.open = True
        plan.wait_minutes += stop.wait_minutes


def _add_shares(plan: Plan, question: PlanQuestion, day: Day, route: Route) -> None:
    shares = np.array(
        [stop.shares[pick] for stop, pick in zip(day.candidates, route.picks, strict=True)], float
    )
    shares = shares.round(_SHARE_DECIMALS)
    for member, own, best_stop in zip(
        question.queries[0].query.members, shares.T.tolist(), _best_stops(day, shares), strict=True
    ):
        plan.members.add(user_id=member.user_id, share=sum(own) / len(own), best_stop=best_stop)
        for stop, share in zip(plan.stops, own, strict=True):
            stop.shares[member.user_id] = share


def _best_stops(day: Day, shares: np.ndarray) -> list[int]:
    """Return each member's visit with the largest share, if possible among those that left a choice.

    Of equal ones it is that which is most their own, and then the longest. `shares` is stops × members.
    """
    minutes = np.array(day.minutes)[:, None]
    left_a_choice = np.array([[len(stop.places) > 1] for stop in day.candidates])
    lead = shares - shares.min(axis=1, keepdims=True)
    keys = np.broadcast_arrays(minutes, lead, shares, left_a_choice, minutes > 0)  # The last counts most.
    best: list[int] = np.lexsort(keys, axis=0)[-1].tolist()
    return best
