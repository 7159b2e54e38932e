import numpy as np
import pytest

from cdgrs_aggregator.planning.favourites import has_favourite, mark_favourites
from cdgrs_aggregator.planning.search import find_plans
from cdgrs_aggregator.planning.turns import with_turn
from tests.aggregator.planning.test_search import day, random_day, stop, worth


@pytest.mark.parametrize("seed", range(12))
def test_a_turn_gives_the_best_plan_that_has_a_favourite_of_the_member(seed):
    given = random_day(np.random.default_rng(seed), 2, 16)
    marks = mark_favourites(given)
    sound = {picks: found[0] for picks in np.ndindex(*map(len, marks)) if (found := worth(given, picks))}
    theirs = [score for (a, b), score in sound.items() if marks[0][a, 0] or marks[1][b, 0]]
    assert sound
    routes = with_turn(given, find_plans(given, 3).routes, 0, 3)
    assert all(tuple(route.picks) in sound for route in routes)
    assert has_favourite(marks, routes[0])[0] == bool(theirs)
    assert routes[0].score == pytest.approx(max(theirs or sound.values()), abs=1e-6)


def test_a_turn_moves_a_stop_unless_the_favourite_is_out_of_reach():
    def first_picks(km):
        shares = [[0.8, 0.8], [1, 0.1], [0.1, 0.1], [0.1, 0.2]]
        given = day(stop([(0, 0)], [[1, 1]]), stop([(0, 0), (km, 0), (0, 0), (0, 0)], shares))
        return with_turn(given, find_plans(given, 1).routes, 0, 1)[0].picks.tolist()

    assert (first_picks(1), first_picks(5)) == ([0, 1], [0, 0])
