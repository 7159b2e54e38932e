import numpy as np
import pytest

from cdgrs.giving_way import whose_turn, with_waits


@pytest.mark.parametrize("seed", range(30))
def test_say_moves_to_those_who_waited_and_keeps_its_mean_and_bounds(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 40)
    says, waits = rng.uniform(0.75, 1.25, n), rng.integers(0, rng.integers(2, 21), n)
    says += 1 - says.mean()
    moved = with_waits(says, waits)
    assert moved.mean() == pytest.approx(1)
    assert 0.5 <= moved.min() <= moved.max() <= 1.5
    assert moved[waits.argmax()] >= says[waits.argmax()] - 1e-9
    assert with_waits(says, np.full(n, 3)) == pytest.approx(says)


@pytest.mark.parametrize("size", range(2, 13))
def test_a_member_who_always_gives_way_gets_turns_but_not_past_the_bound(size):
    waits, turns, outings = np.zeros(size, int), 0, 600
    for _ in range(outings):
        is_due = whose_turn(waits) == size - 1
        turns, waits[-1] = turns + is_due, 0 if is_due else waits[-1] + 1
    assert min(1 / size, 1 / 3) <= turns / outings <= 1.5 / size
