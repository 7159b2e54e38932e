"""Lists as their readers would judge them, on generated towns, through a real cluster."""

import random
from collections import Counter

import pytest

from cdgrs.client import Client, Item, Position, Profile
from cdgrs.v1.ranking_pb2 import BASIS_OTHER_DOMAINS, BASIS_PROFILE

KINDS = {
    "sushi": "sashimi wasabi maki miso nigiri",
    "curry": "masala naan dal paneer korma",
    "pizza": "mozzarella basil crust oregano calzone",
    "taco": "salsa lime burrito nachos guacamole",
}
DISTRICTS = {"north": (60.25, 24.9), "south": (60.15, 24.9)}
DESCRIBED = ("described", "tagged", "bare")
DOMAINS = (*DESCRIBED, "camps", "shops", "bars", "noise", "means", "lonely")


def kind_ratings(rng):
    """Each user mostly goes to one kind, which they like, and finds the others so-so."""
    for user in range(300):
        favourite = rng.choice(list(KINDS))
        kinds = [
            favourite if rng.random() < 0.6 else rng.choice(list(KINDS)) for _ in range(rng.randint(4, 20))
        ]
        for kind in kinds:
            stars = rng.choice((4, 5, 5) if kind == favourite else (2, 3, 3, 4))
            yield f"eater{user}", f"{kind}{int(15 * rng.random() ** 1.5)}", stars
    for user, stars in (("hater", 1), ("lover", 5)):
        yield from ((user, f"sushi{n}", stars) for n in (3, 4, 5))
    yield from (
        ("mixed", f"{kind}{n}", stars) for kind, stars in (("sushi", 1), ("taco", 5)) for n in (3, 4, 5)
    )


def camp_ratings(rng):
    """Everyone goes everywhere, and likes either the odd places or the even ones."""
    for user in range(150):
        for item in rng.sample(range(30), 10 if user < 120 else 2):
            yield f"camper{user}", f"c{item}", rng.choice((4, 5) if item % 2 == user % 2 else (1, 2))
    yield from (("newcomer", f"c{item}", 5) for item in (1, 3, 5))


def district_ratings(rng, users):
    """Each user keeps to one district. With so many places, few users share any."""
    for user in range(users):
        district = list(DISTRICTS)[user % 2]
        yield from ((f"local{user}", f"{district}{n}", 5) for n in rng.sample(range(150), 4))


def mean_ratings(rng):
    """Those who rate much go to poor places. Twins have the same raters, and both are liked as often."""
    for user in range(200):
        items = rng.sample(range(150), 60 if user < 20 else 4)
        yield from ((f"rater{user}", f"m{n}", rng.choice((2, 3, 4) if user < 20 else (4, 5))) for n in items)
    for user in range(20, 40):
        yield from ((f"rater{user}", "twin-a-worse", 4), (f"rater{user}", "twin-b-better", 5))


def load(client):
    rng = random.Random(0)
    places = [(kind, f"{kind}{n}") for kind in KINDS for n in range(15)]
    words = {item_id: " ".join(rng.sample(KINDS[kind].split(), 3)) for kind, item_id in places}
    client.put_items("described", [Item(item_id=i, description=f"{kind} {words[i]}") for kind, i in places])
    client.put_items("tagged", [Item(item_id=i, tags=[kind]) for kind, i in places])
    for domain in DESCRIBED:
        client.put_ratings(domain, list(kind_ratings(rng)))
    client.put_ratings("camps", list(camp_ratings(rng)))
    for domain, users in (("shops", 300), ("bars", 298)):
        items = [
            Item(
                item_id=f"{district}{n}",
                position=Position(latitude=rng.gauss(latitude, 0.005), longitude=rng.gauss(longitude, 0.01)),
            )
            for district, (latitude, longitude) in DISTRICTS.items()
            for n in range(150)
        ]
        client.put_items(domain, items)
        client.put_ratings(domain, list(district_ratings(rng, users)))
    noise = [(f"local{u}", f"n{n}", rng.randint(1, 5)) for u in range(300) for n in rng.sample(range(60), 8)]
    client.put_ratings("noise", noise)
    client.put_ratings("means", list(mean_ratings(rng)))
    client.put_items("lonely", [Item(item_id=f"l{n}") for n in range(5)])
    client.rate("lonely", "grumbler", "l0", 1)
    homes = {name: Position(latitude=north, longitude=east) for name, (north, east) in DISTRICTS.items()}
    client.put_profiles([Profile(user_id=f"resident-{name}", home=home) for name, home in homes.items()])


@pytest.fixture(scope="module")
def loaded(start_module_cluster):
    with Client(start_module_cluster(DOMAINS).address) as client:
        load(client)
        yield client


@pytest.fixture(scope="module", params=["before a refresh", "refreshed"])
def town(loaded, request):
    if request.param == "refreshed":
        loaded.refresh()
    return loaded


def listed(client, domain, *members, **options):
    return [entry.item_id for entry in client.recommend(domain, members, **options).recommendations]


def kinds_in(item_ids):
    return Counter(item_id.rstrip("0123456789") for item_id in item_ids)


@pytest.mark.parametrize("domain", DESCRIBED)
def test_three_dislikes_bring_no_more_of_that_kind_and_three_likes_do(town, domain):
    def sushi(*members):
        rated = [f"{kind}{n}" for kind in ("sushi", "taco") for n in (3, 4, 5)]
        return kinds_in(listed(town, domain, *members, excluded_item_ids=rated))["sushi"]

    assert max(sushi("hater"), sushi("mixed")) <= sushi("stranger") < sushi("lover")
    for friends in (["eater1"], ["eater2", "eater3"]):
        assert sushi(*friends, "hater") <= sushi(*friends)


def test_stars_follow_a_members_own_ratings_of_a_kind(town):
    sushi, taco = town.predict("tagged", ["mixed"] * 2, ["sushi0", "taco0"]).predictions
    assert sushi + 1.5 < taco


def test_a_newcomers_three_likes_find_their_camp(town):
    assert sum(int(item_id[1:]) % 2 for item_id in listed(town, "camps", "newcomer")) >= 8


def test_a_place_whose_one_rating_is_the_lowest_is_last(town):
    assert listed(town, "lonely", "stranger")[-1] == "l0"


@pytest.mark.parametrize("member", ["rater0", "rater1", "rater100", "stranger"])
def test_of_two_places_alike_but_for_their_mean_the_better_is_first(town, member):
    twins = ["twin-a-worse", "twin-b-better"]
    assert listed(town, "means", member, shortlist_item_ids=twins) == twins[::-1]


@pytest.mark.parametrize(("district", "shopper"), [("north", "local298"), ("south", "local299")])
def test_where_someone_shops_or_lives_says_where_they_would_drink(town, district, shopper):
    for member, basis in ((shopper, BASIS_OTHER_DOMAINS), (f"resident-{district}", BASIS_PROFILE)):
        assert kinds_in(listed(town, "bars", member))[district] >= 9
        assert basis in town.recommend("bars", [member]).members[0].bases


def test_a_place_that_moves_is_near_its_new_neighbours_at_once(town):
    def place(district):
        position = Position(latitude=DISTRICTS[district][0], longitude=DISTRICTS[district][1])
        town.put_items("bars", [Item(item_id="north7", position=position)])
        return listed(town, "bars", "resident-south", page_size=300).index("north7")

    assert place("south") < 150 < place("north")


def test_random_ratings_help_nobody_and_get_no_help(loaded):
    if not loaded.get_status().refresh.generation:
        loaded.refresh()
    pairs = loaded.list_correlations().correlations
    gains = {(c.target, c.source): c.held_out.gain for c in pairs if c.HasField("held_out")}
    assert min(gains["bars", "shops"], gains["shops", "bars"]) > 0.3
    assert {gain for pair, gain in gains.items() if "noise" in pair} == {0}
    assert ("bars", "camps") not in gains
    (status,) = (domain for domain in loaded.get_status().domains if domain.name == "bars")
    assert {each.source: each.gain for each in status.source_gains} == {
        "noise": 0,
        "shops": gains["bars", "shops"],
    }
