import pytest

from cdgrs_domain.data.catalogue import Details
from tests.domain.domains import refresh, write
from tests.domain.serving.first_day import listed, rated, town

MODELS = ["blend", "popular", "ctr"]
PLACES = {
    "a-poor": rated(2.2, 3000),
    "b-unknown": Details(),
    "c-no-votes": rated(1.0, 0),
    "d-usual": rated(3.8, 100),
    "e-lucky": rated(5.0, 2),
    "f-uncounted": rated(4.6, None),
    "g-proven": rated(4.6, 900),
}
CENTRE = ((60.0, 25.0),)


def north(km, **details):
    return Details(position=(60 + km / 111.2, 25.0), **details)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("refreshed", [False, True])
def test_outside_ratings_rank_by_how_sure_they_are(model, refreshed):
    domain = town(PLACES)
    rows = listed(refresh(domain) if refreshed else domain, model=model)
    order = list(rows)
    assert order[:2] == ["g-proven", "f-uncounted"]
    assert order[-1] == "a-poor"
    assert rows["g-proven"].stars == pytest.approx(4.6, abs=0.05)
    assert rows["g-proven"].stars > rows["e-lucky"].stars > rows["b-unknown"].stars > rows["a-poor"].stars
    assert rows["c-no-votes"] == rows["b-unknown"]


def test_the_paper_model_reads_no_outside_rating_and_no_distance():
    domain = town(
        {"a": north(5, rating=2, rating_scale=(1, 5)), "b": north(0, rating=5, rating_scale=(1, 5))}
    )
    assert list(listed(domain, model="paper", near=CENTRE)) == ["a", "b"]


def test_a_reason_quotes_a_good_rating_on_its_own_scale_and_never_a_poor_one():
    rows = listed(town(PLACES | {"h": rated(9.2, 1200, (0, 10))}))
    assert rows["h"].reasons == {"outside_rating": "Rated 9.2 of 10 by 1,200 people elsewhere"}
    assert rows["f-uncounted"].reasons == {"outside_rating": "Rated 4.6 of 5 elsewhere"}
    assert not any("outside_rating" in rows[item].reasons for item in ("a-poor", "b-unknown", "c-no-votes"))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("refreshed", [False, True])
def test_our_own_ratings_come_to_outweigh_them(model, refreshed):
    domain = write(town(PLACES), {"u0": {"g-proven": 2}})
    assert listed(domain, model=model)["g-proven"].stars > 4
    write(domain, {f"u{n}": {"g-proven": 1, "a-poor": 5} for n in range(25)})
    rows = listed(refresh(domain) if refreshed else domain, model=model)
    first, *_, last = rows
    assert (first, last) == ("a-poor", "g-proven")
    assert rows["a-poor"].stars > 4 > 2.5 > rows["g-proven"].stars
    assert "outside_rating" not in rows["g-proven"].reasons


def test_ratings_that_agree_with_the_outside_ones_do_not_inflate_other_places():
    domain = town(PLACES)
    before = listed(domain)["d-usual"].stars
    write(domain, {f"u{n}": {"g-proven": 4.6} for n in range(50)})
    assert listed(domain)["d-usual"].stars == pytest.approx(before, abs=0.1)


@pytest.mark.parametrize("model", MODELS)
def test_with_nothing_to_go_on_near_and_well_described_places_lead(model):
    full = north(0.5, hours="24/7", tags=("tea", "cake", "wifi"))
    domain = town({"a": Details(), "b": north(9), "c": north(3), "d": north(0.5), "e": full})
    rows = listed(domain, model=model, near=CENTRE)
    assert list(rows) == ["e", "d", "c", "b", "a"]
    assert rows["e"].reasons == {
        "distance": "Within 500 m of your starting point",
        "well_described": "No ratings to go by yet, but well described: opening hours and 3 tags",
    }
    assert "distance" not in rows["b"].reasons
    assert next(iter(listed(domain, model=model))) == "e"


def test_a_liked_tag_is_reason_enough():
    domain = town({"a": Details(), "b": Details(hours="24/7", tags=("tea", "cake", "wifi"))})
    assert list(listed(domain, [("tea",)])["b"].reasons) == ["profile"]


def test_another_place_comes_before_a_chains_second_branch():
    branches = {item: north(km, name="Chain") for item, km in (("a", 0.1), ("b", 0.2), ("d", 5))}
    domain = town(branches | {"c": north(0.6, name="Own")})
    assert list(listed(domain, near=CENTRE)) == ["a", "c", "b", "d"]
    assert list(listed(domain, near=CENTRE, all_branches=True)) == ["a", "b", "c", "d"]


def test_nearness_and_descriptions_give_way_to_ratings():
    domain = town({"a": north(9), "b": north(0, hours="24/7", price=5)})
    assert list(listed(domain, near=CENTRE)) == ["b", "a"]
    write(domain, {f"u{n}": {"a": 4, "b": 4} for n in range(3)})
    assert list(listed(domain, near=CENTRE)) == ["a", "b"]


def test_a_page_has_two_branches_of_a_brand_and_paging_reaches_all():
    branches = {f"a{n}": rated(4.9, 500, name=f"Burgeria {n}", brand="Burgeria" * (n % 2)) for n in range(6)}
    domain = town(branches | {f"b{n}": Details(f"Place {n}") for n in range(9)})
    served = []
    for _ in range(3):
        page = listed(domain, size=5, served=served)
        assert sum(item in branches for item in page) == 2
        served += page
    assert len(set(served)) == 15
