"""Why there is no plan, in words."""

from cdgrs.checks import quote
from cdgrs.v1 import plan_service_pb2 as pb
from cdgrs_aggregator.planning.day import Obstacle
from cdgrs_aggregator.rpc.plans.question import PlanQuestion

# For each condition: what holds of the stop's places, what holds of a fixed one, and what to do about it.
_TEXTS = {
    "empty": ("the domain has no places", "is not in the catalogue, or is hidden", "Import some"),
    "shortlist": ("no place on its shortlist is in the catalogue", "", "Check shortlist_item_ids"),
    "excluded": ("every place is excluded", "is excluded", "Shorten excluded_item_ids"),
    "visited": ("members have been to every suitable place", "", "Set visited to keep"),
    "tags": ("no place has the right tags", "does not have the right tags", "Ask for fewer tags{needs}"),
    "price": (
        "no suitable place has a known price in the range",
        "is not in the price range",
        "Widen min_price and max_price, or set keep_unknown{needs}",
    ),
    "distance": ("no suitable place is within its within_km", "is not within its within_km", "Raise that"),
    "search": ("no suitable place matches its search", "does not match its search", "Try other words"),
    "vetoes": (
        "members have marked every suitable place as bad",
        "is marked as bad",
        "Withdraw that feedback",
    ),
    "position": ("no suitable place has a position", "has no position", "Add positions to the catalogue"),
    "unknown_price": (
        "no suitable place has a price to count toward the budget",
        "",
        "Set keep_unknown, or drop budget",
    ),
    "unknown_hours": (
        "no suitable place is known to be open for {minutes} minutes at that time, but some have no hours",
        "",
        "Set keep_unknown, or change the time",
    ),
    "hours": (
        "no suitable place is open for {minutes} minutes from when the group can be there",
        "is not open for {minutes} minutes from when the group can be there",
        "Change start_time or the order of the stops, shorten a visit, or allow a later end_time",
    ),
    "max_leg_km": (
        "no suitable place that is open can be reached with legs of at most {km:g} km",
        "cannot be reached with legs of at most {km:g} km",
        "Raise max_leg_km",
    ),
    "repeat": (
        "every place in reach is needed for another stop",
        "is needed for another stop",
        "Drop a stop, or raise max_leg_km",
    ),
    "time": (
        "there is not enough time to get there and stay",
        "cannot be reached and visited in time",
        "Allow a later latest_time or end_time, or shorten a visit",
    ),
    "budget": (
        "with any place here, the day costs more than {budget:.10g}",
        "brings the day's cost above {budget:.10g}",
        "Raise budget",
    ),
    "too_many": (
        "no plan was found, and there are too many places to rule one out",
        "",
        "Give start_points, or loosen budget, max_leg_km or the times",
    ),
}
_NEEDS = ". Members' needs count too, unless you set ignore_needs"


def write_obstacle(message: pb.Obstacle, question: PlanQuestion, obstacle: Obstacle) -> None:
    stop, condition = question.stops[obstacle.stop], obstacle.condition
    facts = {
        "minutes": stop.minutes,
        "km": question.max_leg_km,
        "budget": question.request.budget,
        "needs": _NEEDS * question.queries[obstacle.stop].has_needs,
    }
    problem, of_fixed, advice = (text.format(**facts) for text in _TEXTS[condition])
    if stop.item_id and condition in ("empty", "shortlist"):
        condition, of_fixed, advice = "item_id", _TEXTS["empty"][1], "Check item_id"
    if stop.item_id and of_fixed:
        problem = f"{quote(stop.item_id)} {of_fixed}"
    message.stop, message.condition = obstacle.stop, condition
    message.text = f"Stop {obstacle.stop + 1} ({stop.domain}): {problem}. {advice}."
