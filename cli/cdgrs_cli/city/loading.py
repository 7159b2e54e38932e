"""Puts a generated city into a cluster, through the public API."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from cdgrs.client import Client, RatingColumns
from cdgrs_cli.city.generator import DOMAINS, City
from cdgrs_cli.city.people import FRIENDS, GROUP_ID

_ITEMS_PER_CALL = 5_000
_RATINGS_PER_CALL = 50_000


def load_city(client: Client, city: City, domains: tuple[str, ...] = DOMAINS) -> None:
    """Store the people, the friends' group, and the places and ratings of `domains`.

    Profiles have needs in restaurants, so the cluster must have that domain. It does not refresh.
    """
    with ThreadPoolExecutor() as pool:
        loads = [pool.submit(_load_domain, client, city, domain) for domain in domains]
        client.put_profiles(city.people.profiles)
        client.put_group(GROUP_ID, FRIENDS, name="Friday dinner")
        for load in loads:
            load.result()


def _load_domain(client: Client, city: City, domain: str) -> None:
    items = city.places[domain].items
    for start in range(0, len(items), _ITEMS_PER_CALL):
        client.put_items(domain, items[start : start + _ITEMS_PER_CALL])
    list(client.import_ratings(domain, _rating_batches(city, domain)))


def _rating_batches(city: City, domain: str) -> Iterator[RatingColumns]:
    ratings = city.ratings[domain]
    item_ids = np.array([item.item_id for item in city.places[domain].items], dtype=object)
    for start in range(0, len(ratings.stars), _RATINGS_PER_CALL):
        rows = slice(start, start + _RATINGS_PER_CALL)
        yield RatingColumns(
            user_ids=city.people.ids[ratings.people[rows]].tolist(),
            item_ids=item_ids[ratings.places[rows]].tolist(),
            ratings=ratings.stars[rows].tolist(),
            timestamp_micros=(ratings.seconds[rows] * 10**6).tolist(),
        )
