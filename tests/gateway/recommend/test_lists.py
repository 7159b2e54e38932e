"""Lists as a group reads them, in generated catalogues with few ratings or none."""

import random
from collections import Counter

import pytest

from cdgrs.client import Client, DomainPreferences, Item, Position, Profile
from cdgrs.client.arguments import enum_names
from cdgrs.v1.ranking_pb2 import Model, Strategy
from tests.gateway.town import ids

KINDS = {"burgers": 30, "curry": 25, "pizza": 8, "sushi": 6, "tacos": 12}
SPELLINGS = ["Café Express", "cafe express", " CAFE  EXPRESS"]
NEAR = (0.01, 10.0)


@pytest.fixture(scope="module")
def api(start_module_cluster):
    """`food` has kinds of places and no ratings. In `chains` the far branches are liked most."""
    with Client(start_module_cluster(["food", "chains", "namesakes", "bare"]).address) as api:
        places = [(kind, n) for kind, count in KINDS.items() for n in range(count)]
        api.put_items("food", [Item(item_id=f"{kind}-{n}", tags=[kind]) for kind, n in places])
        branches = [
            Item(item_id=f"{chain}-{n}", name=name, position=Position(latitude=(n + 1) / 100, longitude=10))
            for n in range(9)
            for chain, name in (("express", SPELLINGS[n % 3]), ("grill", "Grill"))
        ]
        others = [Item(item_id=f"own-{n}", name=f"Own {n}" if n < 5 else "") for n in range(14)]
        api.put_items("chains", [*branches, *others])
        liked = [(item.item_id, 3 + int(item.item_id[-1])) for item in branches]
        api.put_ratings("chains", [(f"fan-{n}", item_id, 5) for item_id, fans in liked for n in range(fans)])
        yield api


def kinds(item_ids):
    return [item_id.partition("-")[0] for item_id in item_ids]


def pages(api, domain, members, size, **options):
    token = None
    while token != "":
        page = api.recommend(domain, members, page_size=size, page_token=token, **options)
        token = page.next_page_token
        yield ids(page)


def group_that_likes(api, new, *tastes):
    profiles = [Profile(user_id=new(str(n)), liked_tags=tags) for n, tags in enumerate(tastes)]
    api.put_profiles(profiles)
    return [profile.user_id for profile in profiles]


def test_two_camps_share_the_list(api, new):
    members = group_that_likes(api, new, *[["burgers", "curry"], ["sushi", "pizza"]] * 2)
    listed = kinds(ids(api.recommend("food", members)))
    assert sum(kind in ("burgers", "curry") for kind in listed) == 5
    assert sum(kind in ("sushi", "pizza") for kind in listed[:4]) == 2


@pytest.mark.parametrize("seed", range(8))
def test_each_of_five_finds_something_in_the_first_five_and_the_size_of_pages_changes_nothing(api, new, seed):
    rng = random.Random(seed)
    tastes = [rng.sample(list(KINDS), rng.randint(1, 2)) for _ in range(rng.randint(2, 5))]
    members = group_that_likes(api, new, *tastes)
    (whole,) = pages(api, "food", members, 100)
    assert all(set(taste) & set(kinds(whole[:5])) for taste in tastes)
    assert len(set(whole)) == sum(KINDS.values())
    assert [item for page in pages(api, "food", members, rng.randint(3, 9)) for item in page] == whole


@pytest.mark.parametrize("model", ["blend", "ctr"])
def test_a_disliked_tag_repels_alone_and_in_a_group(api, new, model):
    api.put_profiles([Profile(user_id=new("a"), disliked_tags=["Burgers"])])
    assert "burgers" in kinds(ids(api.recommend("food", new("stranger"), model=model)))
    for members in ([new("a")], [new("a"), *group_that_likes(api, new, ["burgers", "tacos"])]):
        assert "burgers" not in kinds(ids(api.recommend("food", members, model=model, page_size=5)))
    assert set(kinds(ids(api.recommend("food", new("a"), model=model, page_size=100)))[-30:]) == {"burgers"}


def test_a_domains_tags_override_the_profiles_own_and_can_be_updated_alone(api, new):
    api.put_profiles([Profile(user_id=new("a"), liked_tags=["sushi", "pizza"])])
    change = Profile(user_id=new("a"), domains={"food": DomainPreferences(disliked_tags=["SUSHI"])})
    api.put_profiles([change], update_fields="domains.food.disliked_tags")
    listed = kinds(ids(api.recommend("food", new("a"), page_size=100)))
    assert (set(listed[:8]), set(listed[-6:])) == ({"pizza"}, {"sushi"})


@pytest.mark.parametrize("near", [None, NEAR])
@pytest.mark.parametrize("strategy", enum_names(Strategy))
def test_pages_are_full_and_have_two_branches_of_a_chain_until_only_branches_are_left(api, strategy, near):
    listed = list(pages(api, "chains", ["a", "b"], 10, strategy=strategy, near=near))
    assert [len(page) for page in listed] == [10, 10, 10, 2]
    assert len({item for page in listed for item in page}) == 32
    for page in listed[:2]:
        assert Counter(kinds(page)) == {"express": 2, "grill": 2, "own": 6}
    assert kinds(listed[2]).count("own") == 2


def test_a_chain_shows_its_best_branches_or_its_nearest(api):
    def branches(**options):
        listed = pages(api, "chains", "a", 10, model="popular", **options)
        return [sorted(int(item[-1]) for item in page if item.startswith("express")) for page in listed]

    assert branches()[:2] == [[7, 8], [5, 6]]
    assert branches(near=NEAR) == [[0, 1], [2, 3], [4, 5, 6, 7], [8]]


def test_a_place_does_not_lose_its_row_to_its_one_namesake_that_is_nearer(api):
    def place(item_id, name, latitude):
        return Item(item_id=item_id, name=name, position=Position(latitude=latitude, longitude=10))

    places = [place("liked", "The Crown", 0.05), place("next", "Anchor", 0.05)]
    api.put_items("namesakes", [*places, place("unrated", "The Crown", NEAR[0])])
    api.put_ratings("namesakes", [("a", "liked", 5), ("b", "liked", 5), ("a", "next", 5)])
    assert list(pages(api, "namesakes", "stranger", 2, near=NEAR)) == [["liked", "next"], ["unrated"]]


def test_a_vetoed_branch_is_not_the_nearest_and_comes_after_all_others(api, new):
    answer = api.recommend("chains", new("a"), near=NEAR)
    api.send_feedback(answer.answer_id, "express-0", "bad")
    first, *_, last = pages(api, "chains", new("a"), 10, near=NEAR)
    assert {"express-1", "express-2"} <= set(first) and last[-1] == "express-0"


def test_a_shortlist_and_all_branches_lift_the_limit(api):
    shortlist = ["own-0", *(f"grill-{n}" for n in range(4))]
    for options in ({"shortlist_item_ids": shortlist}, {"all_branches": True}):
        assert "own" not in kinds(ids(api.recommend("chains", "a", page_size=6, **options)))[:4]
    assert "own" not in kinds(ids(api.recommend("chains", "a", all_branches=True)))


def test_the_only_rated_place_is_last_for_a_stranger_if_its_rating_is_bad(api):
    api.put_items("bare", [Item(item_id=item_id) for item_id in "abcd"])
    api.rate("bare", "critic", "a", 1)
    for model in enum_names(Model):
        for strategy in enum_names(Strategy):
            listed = ids(api.recommend("bare", "stranger", model=model, strategy=strategy))
            assert listed == list("bcda"), (model, strategy)
