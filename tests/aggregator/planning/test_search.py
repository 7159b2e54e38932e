"""The search, against one that tries every combination with arithmetic of its own."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from cdgrs.candidates import BeginTimes, Candidates
from cdgrs_aggregator.planning import search
from cdgrs_aggregator.planning.branching import descend
from cdgrs_aggregator.planning.day import Day, Window, windows_of
from cdgrs_aggregator.planning.obstacles import find_obstacle
from cdgrs_aggregator.planning.search import find_plans

RADIUS_KM = 6371.0088
ALL_DAY = [(0, 1_000)]


def stop(km, shares, *, places=None, prices=None, ranges=None, chains=None, start_km=None):
    """Return candidates at so many kilometres (east, north) from one point of the equator."""
    east, north = np.array(km, float).T / RADIUS_KM
    count, ranges = len(east), ranges or [ALL_DAY] * len(east)
    firsts, lasts = np.array([each for own in ranges for each in own], np.int32).T.copy()
    begins = BeginTimes(np.cumsum([0, *map(len, ranges)]), firsts, lasts)
    points = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
    return Candidates(
        np.array([next(_NUMBERS) for _ in east] if places is None else places, np.uint64),
        np.array([0] * count if chains is None else chains, np.uint64),
        points,
        np.array([math.nan] * count if prices is None else prices, float),
        np.zeros(count) if start_km is None else start_km,
        np.array(shares, np.float32),
        begins,
        begins,
    )


_NUMBERS = itertools.count(1_000_000)


def day(*stops, **changes):
    windows, weights = [Window(*ALL_DAY[0])] * len(stops), np.ones(stops[0].shares.shape[1])
    return replace(Day(stops, [60] * len(stops), windows, weights, 16.25, 2.0), **changes)


def random_day(rng, n_stops, n_places):
    """Stops draw on two domains, so that places and chains come again."""
    n_members, towns = rng.integers(1, 5), rng.uniform(0, rng.choice([2, 6]), (2, n_places, 2))
    stops = []
    for number in range(n_stops):
        town, rows = rng.integers(2), rng.permutation(n_places)[: rng.integers(n_places // 3, n_places + 1)]
        bounds = [np.sort(rng.choice(150 * n_stops, 2 * rng.integers(1, 3), replace=False)) for _ in rows]
        stops.append(
            stop(
                towns[town, rows],
                rng.random((len(rows), n_members)).round(rng.choice([0, 3])),
                places=1 + town * n_places + rows,
                chains=(rows % 2 == 0) * (1 + town),
                prices=np.where(rng.random(len(rows)) < 0.1, math.nan, rng.integers(0, 30, len(rows))),
                ranges=[own.reshape(-1, 2).tolist() for own in bounds],
                start_km=None if number else rng.uniform(0, 2.5, len(rows)),
            )
        )
    weights = rng.random(n_members) * (np.arange(n_members) != 2)
    budget = rng.choice([math.inf, 12 * n_stops])
    return day(
        *stops, weights=weights / weights.sum(), budget=budget, minutes=rng.integers(10, 90, n_stops).tolist()
    )


def worth(day, picks):
    """Return a plan's score and times as docs/plans.md defines them, or None if it breaks a condition."""
    chosen = list(zip(day.candidates, picks, strict=True))
    if len({stop.places[n] for stop, n in chosen}) < len(picks):
        return None
    if np.nansum([stop.prices[n] for stop, n in chosen]) > day.budget:
        return None
    now, cost, begins, last = 0, 0, [], None
    for (stop, n), minutes in zip(chosen, day.minutes, strict=True):
        km = (
            stop.start_km[n]
            if last is None
            else 2 * RADIUS_KM * math.asin(math.dist(last, stop.points[n]) / 2)
        )
        travel, own = math.ceil(km * day.minutes_per_km), slice(*stop.begins.offsets[n : n + 2])
        ranges = zip(stop.begins.firsts[own], stop.begins.lasts[own], strict=True)
        times = [max(first, now + travel) for first, until in ranges if now + travel <= until]
        if km > day.max_leg_km or not times:
            return None
        cost += 0.012 * travel + 0.008 * (times[0] - now - travel)
        now, last = times[0] + minutes, stop.points[n]
        begins.append(times[0])
    cost += 0.5 * sum(a == b != 0 for a, b in itertools.combinations([s.chains[n] for s, n in chosen], 2))
    sums = sum(stop.shares[n].astype(float) for stop, n in chosen)
    return (2 / 3 * sums[day.weights > 0].min() + sums @ day.weights / 3 - cost) / len(picks), begins


def best_worth(day):
    every = itertools.product(*(range(len(stop.places)) for stop in day.candidates))
    return max((found[0] for picks in every if (found := worth(day, picks))), default=None)


@pytest.mark.parametrize("by_margins", [False, True])
def test_the_best_plan_is_that_of_exhaustive_search_and_none_breaks_a_condition(monkeypatch, by_margins):
    def without_the_full_pass(layers, rivals, path, worth, margin, work):
        return (
            (worth, 0, -1)
            if margin == search._LEAST_MARGIN
            else descend(layers, rivals, path, worth, margin, work)
        )

    if by_margins:
        monkeypatch.setattr(search, "descend", without_the_full_pass)
    rng, with_plans = np.random.default_rng(int(by_margins)), 0
    for _ in range(250):
        n_stops = rng.integers(1, 6)
        asked = random_day(rng, n_stops, [0, 30, 24, 10, 6, 4][n_stops])
        (routes, sure), best = find_plans(asked, 3), best_worth(asked)
        assert sure
        assert (routes[0].score if routes else None) == pytest.approx(best)
        for route in routes:
            assert worth(asked, route.picks) == (pytest.approx(route.score), route.begins.tolist())
        with_plans += bool(routes)
    assert 80 < with_plans < 220


def test_whoever_gives_way_at_one_stop_has_their_way_at_the_next():
    tastes = [[1, 1, 1, 0.2], [0.6, 0.6, 0.6, 1]]
    asked = day(stop([(0, 0)] * 2, tastes), stop([(0, 0)] * 2, tastes))
    assert sorted(find_plans(asked, 1).routes[0].picks) == [0, 1]


def test_plans_have_fewer_than_half_of_their_places_in_common_apart_from_a_fixed_one():
    rng = np.random.default_rng(0)
    free = [stop(rng.random((50, 2)), rng.random((50, 3))) for _ in range(4)]
    routes = find_plans(day(stop([(0, 0)], [[1, 1, 1]]), *free), 3).routes
    assert len(routes) == 3
    assert all((a.picks == b.picks)[1:].sum() <= 1 for a, b in itertools.combinations(routes, 2))


def test_prices_that_add_up_to_the_budget_fit_in_it():
    stops = [stop([(0, 0)], [[1]], prices=[price]) for price in (0.1, 0.2)]
    assert find_plans(day(*stops, budget=0.3), 3).routes
    assert not find_plans(day(*stops, budget=0.2999), 3).routes


def test_a_favourite_that_the_last_stops_need_is_given_up_without_trying_every_day_in_between():
    rng = np.random.default_rng(0)
    first = stop([(0, 0)] * 3, [[1], [0.9], [0]], places=[1, 2, 3])
    between = [stop(rng.random((200, 2)), rng.random((200, 1))) for _ in range(5)]
    last = stop([(0, 0)] * 2, [[1], [1]], places=[1, 2])
    assert find_plans(day(first, *between, last, last), 1).routes[0].picks[0] == 2


def test_a_search_that_runs_out_of_work_does_not_claim_that_there_is_no_plan(monkeypatch):
    monkeypatch.setattr(search, "WORK_TO_FIND", 10_000)
    seven = stop([(0, 0)] * 7, [[1]] * 7)
    assert find_plans(day(*[seven] * 8), 1) == ([], False)


HERE = stop([(0, 0), (0.1, 0)], [[1], [1]], prices=[5, 6])
NEXT_DOOR = stop([(0, 0)], [[1]], prices=[0])


@pytest.mark.parametrize(
    ("asked", "obstacle"),
    [
        (day(HERE, stop([(5, 0)], [[1]]), NEXT_DOOR), (1, "max_leg_km")),
        (day(HERE, HERE, HERE, NEXT_DOOR), (2, "repeat")),
        (day(HERE, stop([(1, 0)], [[1]], ranges=[[(0, 65)]]), NEXT_DOOR), (1, "hours")),
        (
            day(HERE, stop([(1, 0)], [[1]], ranges=[[(0, 65)]]), windows=[Window(0, 5), Window(60, 65)]),
            (1, "time"),
        ),
        (day(HERE, HERE, NEXT_DOOR, budget=10), (1, "budget")),
    ],
)
def test_without_a_plan_the_first_stop_and_the_condition_in_the_way_are_named(asked, obstacle):
    assert find_plans(asked, 3) == ([], True)
    assert find_obstacle(asked) == obstacle


def test_windows_leave_room_for_the_visits_before_and_after():
    assert windows_of([60, 30, 45], [None, 120, None], [None, 180, None], 600, False) == [
        (0, 120),
        (120, 180),
        (150, 555),
    ]


def test_without_an_end_a_day_has_four_spare_hours_and_one_for_each_leg():
    assert windows_of([60, 30], [None] * 2, [None] * 2, None, True) == [(0, 360), (60, 420)]
    assert windows_of([60], [600], [None], None, False) == [(600, 840)]
