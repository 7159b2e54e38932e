"""A day's candidates laid end to end, each with bounds on what the rest of the day can be from there.

With Sᵢ the sum of member i's shares and wᵢ their say, a plan is worth

    WORST_OFF × min Sᵢ + (1 − WORST_OFF) × Σ wᵢSᵢ − TRAVEL × minutes on the way − WAIT × minutes of waiting

less DOOR for each of those minutes at a closed door, and SAME_CHAIN for each pair of stops in one chain.
No mix of the Sᵢ is below their least, so a fixed mix bounds that worth by a sum over stops, and the most
that this sum can be is found backward, stop by stop.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from cdgrs.candidates import BeginTimes
from cdgrs_aggregator.planning.day import Day
from cdgrs_aggregator.planning.legs import best_onward, squared_chord_of

WORST_OFF = 2 / 3
TRAVEL = (
    0.012  # Among 1,000 places, eight minutes then weigh as much as halving one stop's rank for everyone.
)
WAIT = 0.005
DOOR = 0.003  # Otherwise a closed door would cost nothing on a day with time to spare before dinner.
SAME_CHAIN = 0.5

_BUDGET_ROUNDING = 1e-12  # of the budget, so that 0.1 and 0.2 fit in 0.3
_MIX_STEPS = 12
_MIX_RATE = 1.5


class Layers(NamedTuple):
    """Stop s has the entries `starts[s]` to `starts[s + 1]`, with the most promising first."""

    starts: np.ndarray
    rows: np.ndarray  # of that stop's candidates
    places: np.ndarray
    chains: np.ndarray
    points: np.ndarray
    prices: np.ndarray
    start_km: np.ndarray
    shares: np.ndarray  # of the members who have a say
    begins: BeginTimes
    gains: np.ndarray  # the mix of those shares
    hopes: np.ndarray  # the most of gains less the cost of travel, from here on
    idle_hopes: np.ndarray  # the same, if travel only takes the place of waiting
    later_idle_hopes: np.ndarray  # the most of those, over this entry and the stop's later ones
    cheapest: np.ndarray  # the least cost, from here on
    latest: np.ndarray  # the last minute to begin here and still finish the day
    minutes: np.ndarray  # By stop, as are the next four.
    earliest: np.ndarray
    visits_before: np.ndarray
    least_idle: np.ndarray  # the travel and waiting that this stop or a later one forces on the day
    shares_after: np.ndarray  # each member's sum, if they had their way at every later stop
    weights: np.ndarray
    minutes_per_km: float
    longest: float  # leg, as a squared chord
    budget: float
    distinct: bool


def lay_out(day: Day, any_plan: bool = False) -> Layers | None:
    """Drop the candidates from which the day cannot go on. Return nothing if that leaves a stop empty.

    With `any_plan` the hopes are not worked out, so the layers serve only to find a first plan.
    """
    speakers = np.flatnonzero(day.weights)
    weights = day.weights[speakers] / day.weights.sum()
    shares = [stop.shares[:, speakers].astype(np.float64) for stop in day.candidates]
    mix = weights if any_plan else _tightest_mix(shares, weights)
    longest, budget = squared_chord_of(day.max_leg_km), day.budget * (1 + _BUDGET_ROUNDING)
    visits_before = np.cumsum([0, *day.minutes[:-1]])
    idle = [stop.begins.firsts.min() for stop in day.candidates] - visits_before
    least_idle = np.maximum.accumulate(idle[::-1])[::-1].copy()

    stops: list[dict[str, np.ndarray]] = []
    for number in reversed(range(len(day.candidates))):
        stop = day.candidates[number]
        rows = _possible(day, number)
        gains, prices = shares[number][rows] @ mix, np.nan_to_num(stop.prices[rows])
        own = {"rows": rows, "points": stop.points[rows], "prices": prices, "gains": gains}
        own |= {"hopes": gains, "idle_hopes": gains, "cheapest": prices}
        own["latest"] = stop.begins.lasts[stop.begins.offsets[rows + 1] - 1].astype(np.float64)
        if stops:
            after, onward = stops[-1], partial(_onward, day, own["points"], stops[-1]["points"])
            own["latest"] = np.minimum(own["latest"], onward(after["latest"], 1) - day.minutes[number])
            if np.isfinite(budget):
                own["cheapest"] = prices - onward(-after["cheapest"], 0)
            if not any_plan:
                own["hopes"] = own["idle_hopes"] = gains + onward(after["hopes"], TRAVEL)
                if least_idle[0] > 0:
                    own["idle_hopes"] = gains + onward(after["idle_hopes"], TRAVEL - WAIT)
        alive = (own["latest"] >= stop.begins.firsts[stop.begins.offsets[rows]]) & (own["cheapest"] <= budget)
        if not alive.any():
            return None
        stops.append({name: column[alive] for name, column in own.items()})
    stops.reverse()

    begins = []
    for own, stop, all_shares in zip(stops, day.candidates, shares, strict=True):
        order = np.argsort(-own["hopes"], kind="stable")
        own |= {name: column[order] for name, column in own.items()}
        own |= {name: getattr(stop, name)[own["rows"]] for name in ("places", "chains", "start_km")}
        own["shares"] = all_shares[own["rows"]]
        own["later_idle_hopes"] = np.maximum.accumulate(own["idle_hopes"][::-1])[::-1]
        begins.append(stop.begins.take(own["rows"]))
    best_shares = np.array([own["shares"].max(axis=0) for own in stops])
    return Layers(
        starts=np.cumsum([0, *(len(own["rows"]) for own in stops)]),
        **{name: np.ascontiguousarray(np.concatenate([own[name] for own in stops])) for name in stops[0]},
        begins=BeginTimes.joined(begins),
        minutes=np.array(day.minutes, np.int64),
        earliest=np.array([window.earliest for window in day.windows], np.int64),
        visits_before=visits_before,
        least_idle=least_idle,
        shares_after=np.ascontiguousarray(best_shares[::-1].cumsum(axis=0)[::-1] - best_shares),
        weights=weights,
        minutes_per_km=float(day.minutes_per_km),
        longest=longest,
        budget=float(budget),
        distinct=day.distinct,
    )


def _possible(day: Day, number: int) -> np.ndarray:
    """Return the rows in reach of the start, without the places that are another stop's only one."""
    stop = day.candidates[number]
    possible = stop.start_km <= day.max_leg_km
    for other, rival in enumerate(day.candidates if day.distinct else ()):
        if other != number and len(rival.places) == 1:
            possible &= stop.places != rival.places[0]
    return np.flatnonzero(possible)


def _onward(
    day: Day, points: np.ndarray, targets: np.ndarray, values: np.ndarray, per_minute: float
) -> np.ndarray:
    longest = squared_chord_of(day.max_leg_km)
    return best_onward(points, targets, values, longest, float(day.minutes_per_km), float(per_minute))


def _tightest_mix(shares: list[np.ndarray], weights: np.ndarray) -> np.ndarray:
    """Return each member's weight in the bound: more for those whom the others would outvote."""
    logits, best = np.zeros(len(weights)), (np.inf, weights)
    for step in range(_MIX_STEPS if len(weights) > 1 else 0):
        parts = np.exp(logits - logits.max())
        mix = WORST_OFF * parts / parts.sum() + (1 - WORST_OFF) * weights
        sums = sum(stop[(stop @ mix).argmax()] for stop in shares)
        best = min(best, (sums @ mix, mix), key=lambda pair: pair[0])
        logits -= _MIX_RATE / np.sqrt(1 + step) * sums / len(shares)
    return best[1]
