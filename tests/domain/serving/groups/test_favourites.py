from types import SimpleNamespace

import numpy as np
import pytest

from cdgrs_domain.serving.groups.favourites import Turns
from cdgrs_domain.serving.groups.scored_group import ScoredGroup

N_ITEMS = 40


def first_on_a_turn(disliked):
    """The member whose turn it is likes the items in their order, and the other more the later they come."""
    scores = [np.linspace(2, 1, N_ITEMS, dtype=np.float32), np.linspace(1, 5, N_ITEMS, dtype=np.float32)]
    members = [SimpleNamespace(disliked=np.array(items, int)) for items in ([], disliked)]
    everything, none = np.ones(N_ITEMS, bool), np.zeros(0, int)
    group = ScoredGroup(members, scores, scores, np.full(2, 0.5), [everything], [-np.arange(N_ITEMS)], none)
    choose = Turns(group, scores, np.arange(2), [2, 0]).leading(lambda _, k: group.top(group.mean(scores), k))
    first, *rest = choose(everything, 3).items.tolist()
    assert rest == [39, 38]
    return first


@pytest.mark.parametrize(
    ("disliked", "first"),
    [([], 4), ([4, 3], 2), (range(5), 9), ([*range(5), 9, 8], 7), (range(10), 4)],
    ids=str,
)
def test_a_turn_brings_a_place_that_somebody_would_dislike_only_if_all_favourites_are_such(disliked, first):
    assert first_on_a_turn(disliked) == first
