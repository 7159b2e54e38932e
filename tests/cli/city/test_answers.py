"""What a cluster makes of the generated city."""

from itertools import islice

import numpy as np
import pytest

from benchmarks.turns.outings import go_out, three_and_one
from cdgrs.client import Client, Item
from cdgrs.v1.ranking_pb2 import BASIS_OTHER_DOMAINS, BASIS_OWN_RATINGS
from cdgrs_cli.city import DINNER, FRIENDS, GROUP_ID, HOTEL_GUEST, generate_city, load_city
from cdgrs_cli.city.kinds import TASTES

DOMAINS = ("restaurants", "hotels")


@pytest.fixture(scope="module")
def city():
    return generate_city(30_000)


@pytest.fixture(scope="module")
def client(start_module_cluster, city):
    with Client(start_module_cluster(DOMAINS).address) as client:
        load_city(client, city, DOMAINS)
        client.refresh()
        yield client


def test_the_friends_get_a_late_vegetarian_dinner_nearby_and_in_budget(client):
    answer = client.recommend("restaurants", group_id=GROUP_ID, page_size=5, **DINNER)
    assert len(answer.recommendations) == 5
    for place in answer.recommendations:
        assert place.distance_km <= 2
        assert place.open
        assert place.item.price <= 900
        assert "vegetarian" in place.item.tags
        assert set(place.predicted_ratings) == set(FRIENDS)
        assert place.reasons


def test_the_one_who_is_unlike_three_others_gets_a_favourite_twice_in_ten_outings(client, city):
    groups = list(islice(three_and_one(city, np.random.default_rng(0)), 4))
    assert min(go_out(client, city, group).favourites[-1] for group in groups) >= 2
    assert min(go_out(client, city, group, ignore_turns=True).favourites[-1] for group in groups[:2]) < 2


def test_an_answer_for_a_hotel_guest_says_that_it_rests_on_other_domains(client):
    (member,) = client.recommend("restaurants", HOTEL_GUEST).members
    assert BASIS_OTHER_DOMAINS in member.bases
    assert BASIS_OWN_RATINGS not in member.bases


def test_people_with_only_hotel_ratings_get_restaurants_of_their_taste(client, city):
    people = city.people
    guests = [
        row
        for row in (people.hotels_only & (people.activity > 0.8)).nonzero()[0]
        if not people.profiles[row].liked_tags
    ]

    def share_of_their_taste(**options):
        fits = [
            any(TASTES[taste] in place.item.tags for taste in people.tastes[row])
            for row in guests
            for place in client.recommend("restaurants", people.ids[row], **options).recommendations
        ]
        return sum(fits) / len(fits)

    assert share_of_their_taste() > 0.6
    assert share_of_their_taste(target_domain_only=True) < 0.4


def test_a_place_with_only_a_description_reaches_those_who_like_such_places(client, city):
    people = city.people
    description = "Cocktails, craft beer and karaoke, with resident DJs and rooftop dancing."
    client.put_items("restaurants", [Item(item_id="just-opened", description=description)])

    def share_who_see_it(rows):
        answers = [
            client.recommend("restaurants", user, page_size=30, brief=True, ignore_needs=True)
            for user in people.ids[rows][:40]
        ]
        seen = [any(place.item_id == "just-opened" for place in answer.recommendations) for answer in answers]
        return sum(seen) / len(seen)

    diners = ~people.hotels_only & (people.activity > 1)
    likes_bars = people.tastes == TASTES.index("nightlife")
    assert share_who_see_it(diners & likes_bars[:, 0]) > 0.5
    assert share_who_see_it(diners & ~likes_bars.any(axis=1)) < 0.05
