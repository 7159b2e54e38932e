import numpy as np
import pytest

from cdgrs.checks import check_item, check_profile
from cdgrs_cli.city import DOMAINS, FRIENDS, HOTEL_GUEST, generate_city


@pytest.fixture(scope="module")
def city():
    return generate_city()


def mean_stars(city, domain):
    ratings, people = city.ratings[domain], len(city.people.ids)
    counts = np.bincount(ratings.people, minlength=people)
    return np.bincount(ratings.people, ratings.stars, people) / np.maximum(counts, 1), counts


def test_the_catalogues_have_the_sizes_of_the_paper(city):
    sizes = {domain: len(places.items) for domain, places in city.places.items()}
    assert sizes == {"restaurants": 8857, "hotels": 1023, "shopping": 1139, "attractions": 115}


@pytest.mark.parametrize("size", [1_000, 5_000, 200_000])
def test_a_city_has_as_many_distinct_ratings_as_were_asked_for(size):
    ratings = generate_city(size).ratings.values()
    assert sum(len(set(zip(part.people, part.places, strict=True))) for part in ratings) == size
    assert {star for part in ratings for star in part.stars} <= {1, 2, 3, 4, 5}


def test_the_seed_decides_the_city():
    first, again, other = (generate_city(2_000, seed) for seed in (1, 1, 2))
    assert first.places["hotels"].items == again.places["hotels"].items != other.places["hotels"].items
    assert np.array_equal(first.ratings["hotels"].stars, again.ratings["hotels"].stars)


def test_places_and_profiles_are_valid_and_names_are_distinct(city):
    for places in city.places.values():
        assert len({item.name for item in places.items}) == len(places.items)
        for item in places.items[::10]:
            check_item("item", item)
    for profile in city.people.profiles[:200]:
        check_profile("profile", profile, DOMAINS)


def test_generosity_carries_across_domains(city):
    (dining, meals), (sleeping, nights) = mean_stars(city, "restaurants"), mean_stars(city, "hotels")
    active = (meals >= 5) & (nights >= 5)
    assert np.corrcoef(dining[active], sleeping[active])[0, 1] > 0.4


def test_popularity_has_a_long_tail_and_some_places_are_unrated(city):
    counts = np.sort(np.bincount(city.ratings["hotels"].places, minlength=1023))
    assert counts[0] == 0
    assert counts[-102:].sum() > 0.4 * counts.sum()


def test_one_friend_has_rated_only_hotels(city):
    guest = FRIENDS.index(HOTEL_GUEST)
    assert [domain for domain in DOMAINS if guest in city.ratings[domain].people] == ["hotels"]
