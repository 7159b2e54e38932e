"""Similar items in a catalogue that nobody has rated."""

import pytest

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.serving.filters import Constraints
from cdgrs_domain.serving.search.similar import find_similar
from tests.domain.domains import describe, domain_of, refresh

PLACES = {
    "own": Details("Golden Sakura", tags=("restaurant", "sushi"), position=(60, 25)),
    "near": Details("Umi", tags=("restaurant", "sushi"), position=(60.001, 25), price=50),
    "far": Details("Ame", tags=("restaurant", "sushi"), position=(60.1, 25), price=10),
    "namesake": Details("Golden Grill", tags=("restaurant", "steak"), price=10),
    "unlike": Details("Pub", tags=("beer",), price=10),
    **{f"chain{n}": Details("Hut", tags=("restaurant",), price=99) for n in range(4)},
    "last": Details("Luigi", tags=("restaurant", "pizza", "pasta", "wine"), price=99),
}


@pytest.fixture(scope="module", params=[False, True], ids=["before a refresh", "after one"])
def similar(request):
    domain = describe(domain_of({}), PLACES)
    if request.param:
        refresh(domain)

    def item_ids(**wanted):
        rows, _ = find_similar(
            domain, domain.catalogue.ids.row("own"), Constraints(visited="keep", **wanted), 10
        )
        return [domain.catalogue.ids.ids[row] for row in rows]

    return item_ids


def test_the_same_kind_comes_first_and_the_nearest_of_it(similar):
    assert similar()[:2] == ["near", "far"]
    assert not {"own", "unlike"} & set(similar())


def test_constraints_hold(similar):
    assert similar(max_price=20) == ["far", "namesake"]
    assert similar(near=[(60.1, 25)], within_km=50) == ["far", "near"]


def test_further_branches_come_last_unless_all_are_wanted(similar):
    assert similar()[-3:] == ["last", "chain2", "chain3"]
    assert similar(all_branches=True)[-1] == "last"
