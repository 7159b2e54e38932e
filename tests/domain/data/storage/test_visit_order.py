import random

import numpy as np
import pytest

from cdgrs_domain.data.storage.store import Rows
from cdgrs_domain.data.storage.visit_order import visits_in_order

IDS = ["a", "a b", "a!", "ab", " a ", "é", "\u2028", "東", "𝄞"]
TIMES = [1, 15, 16, 2**50]


@pytest.mark.parametrize("seed", range(5))
async def test_visits_come_whole_and_in_order_however_their_members_are_read(seed):
    rng = random.Random(seed)
    keys = {(rng.choice(TIMES), rng.choice(IDS), rng.choice(IDS)) for _ in range(100)}
    visits = [(*key, sorted(rng.sample(IDS, rng.randint(1, 4)))) for key in sorted(keys)]
    rows = [(user, item, np.nan, micros, name) for micros, item, name, users in visits for user in users]
    rows += [(user, "rated", 4.0, 7, "") for user in IDS]
    rng.shuffle(rows)

    async def a_few_at_a_time():
        yield Rows(["a"], ["only rated"], np.array([3.0]), np.array([7]))
        for start in range(0, len(rows), 30):
            users, items, ratings, micros, names = zip(*rows[start : start + 30], strict=True)
            yield Rows(users, items, np.array(ratings), np.array(micros), names)

    assert list(await visits_in_order(a_few_at_a_time())) == visits
