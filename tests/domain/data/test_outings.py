import random
from collections import Counter

import numpy as np
import pytest

from cdgrs.v1.rating_service_pb2 import Visit
from cdgrs.visit_ids import described_id, new_id, shared_key
from cdgrs_domain.data.outings import Outing, Outings


@pytest.mark.parametrize("seed", range(10))
def test_a_joint_history_has_each_members_places_with_their_largest_company(seed):
    rng = random.Random(seed)
    made = [
        Outing(tuple(sorted(rng.sample(range(12), rng.randint(2, 4)))), rng.randrange(5)) for _ in range(9)
    ]
    outings = Outings.of(made)
    assert outings.listed(np.arange(5)) == sorted(set(made))
    for size in range(1, 7):
        group, expected = rng.sample(range(14), size), Counter()
        for party, item in made:
            if len(present := [n for n, user in enumerate(group) if user in party]) > 1:
                expected |= {(member, item): len(present) for member in present}
        history = outings.joint_history(group)
        assert {(member, item): n for member, item, n in zip(*history or (), strict=True)} == expected
        assert (history is None) == (not expected)


def test_the_others_keep_an_outing_when_one_members_visits_go():
    outings = Outings.of([Outing((1, 2, 3), 0), Outing((1, 2), 1)])
    assert outings.joint_history([1, 2, 3]).places(least_members=3).tolist() == [0]
    outings.update({1: b""})
    assert outings.joint_history([1, 2]) is None
    assert outings.listed(np.arange(2)) == [Outing((2, 3), 0)]


def test_a_visit_made_alone_is_not_kept():
    untimed, timed = (Visit(member_ids=["ann"], item_id="pier", timestamp=t) for t in (None, {"seconds": 7}))
    for visit_id in (new_id(untimed, "request"), described_id(untimed), new_id(timed, "request")):
        assert shared_key("ann", "pier", visit_id, 7_000_000) is None


def test_members_share_a_generated_id_whenever_their_records_were_written():
    visit_id = new_id(Visit(member_ids=["ann", "bob"], item_id="pier"), "request")
    assert shared_key("ann", "pier", visit_id, 1) == shared_key("bob", "pier", visit_id, 2) is not None
