import random

import numpy as np
import pytest

from cdgrs.keys import key_of
from cdgrs_domain.data.outings import VISIT
from cdgrs_domain.data.ratings import History
from cdgrs_domain.models.next_outing import OutingWeights
from cdgrs_domain.serving.domain import Domain
from cdgrs_domain.training.outing_holdout import hide_outings
from cdgrs_domain.training.snapshot import Snapshot
from tests.domain.domains import ask, refresh

DISTRICTS, PLACES = 12, 6


def visited(visits):
    """Return a domain with visits, each of some users to a place."""
    domain, own = Domain("places", 2**20), {}
    for users, place in visits:
        (row,) = domain.catalogue.ids.put([place])
        for user in users:
            own.setdefault(user, []).append((key_of(f"{users} {place}"), row))
    for user, entries in own.items():
        kept = np.array(entries, VISIT)
        items, counts = np.unique(kept["item"], return_counts=True)
        domain.update({}, {key_of(user): History(user, items, -counts.astype(np.float32), kept.tobytes())})
    return domain


def couples(count, outings_follow):
    """Each person and each couple has a district. Outings go to the couple's, or to the members'."""
    rng, visits = random.Random(0), []
    for n in range(count):
        couple = (f"a{n}", f"b{n}")
        *homes, shared = rng.sample(range(DISTRICTS), 3)
        places = [
            [f"{district}-{p}" for p in rng.sample(range(PLACES), PLACES)] for district in (*homes, shared)
        ]
        visits += [((user,), place) for user, own in zip(couple, places, strict=False) for place in own[:4]]
        together = places[2][:2] if outings_follow == "couple" else [places[0][4], places[1][4]]
        visits += [(couple, place) for place in together]
    return visits


def weights_of(visits):
    return OutingWeights.named(refresh(visited(visits)).fits[1].fitted.outings.weights)


def test_the_share_rises_where_outings_foretell_outings_and_falls_where_they_do_not():
    telling, idle = (weights_of(couples(150, follow)).first_share for follow in ("couple", "members"))
    assert idle < OutingWeights().first_share / 2
    assert telling > 0.7


def test_few_outings_leave_the_weights_near_the_defaults():
    solo = [visit for visit in couples(50, "couple") if len(visit[0]) == 1]
    assert weights_of(solo) == OutingWeights()
    few = weights_of(solo + couples(2, "couple"))
    assert few != OutingWeights()
    assert few == pytest.approx(OutingWeights(), abs=0.2)


def test_nothing_visible_tells_that_a_member_was_at_a_hidden_place():
    rng = random.Random(0)
    parties = [tuple(f"u{user}" for user in rng.sample(range(50), rng.randint(1, 3))) for _ in range(60)]
    snapshot = Snapshot.of(visited([(party, f"p{rng.randrange(15)}") for party in parties * 3]))
    hidden, visible, cells = hide_outings(snapshot.matrix, snapshot.outings)
    train, _ = cells.split(snapshot.matrix)
    seen = {(user, item) for party, item in visible for user in party}
    seen |= {
        (int(train.user_keys[row]), item) for row, item in zip(*train.compressed().nonzero(), strict=True)
    }
    assert len(hidden) > 10
    assert not seen & {(user, item) for party, item in hidden for user in party}
    assert {party for party, _ in hidden} <= {party for party, _ in visible}


def test_the_order_of_writes_changes_no_answer():
    visits = couples(40, "couple")
    forward, backward = (ask(refresh(visited(order)), ["a0", "b0"]) for order in (visits, visits[::-1]))
    assert [item for item, _ in forward] == [item for item, _ in backward]
    assert [score for _, score in forward] == pytest.approx([score for _, score in backward], rel=1e-4)
