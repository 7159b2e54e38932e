"""Generated data: an ordinary domain, and one whose ids and items are as long as allowed."""

import numpy as np

from cdgrs import limits
from cdgrs.client import Client, Item, RatingColumns

PLAIN, LONG = DOMAINS = ("plain", "long")
USERS = [f"user-{n}" for n in range(5_000)]
_RATINGS_A_USER = 40
_LONG_ITEMS = 2_000


def long_id(name: object) -> str:
    return f"{name}-".ljust(limits.ID_BYTES, "x")


LONG_MEMBERS = [long_id(f"member-{n}") for n in range(limits.GROUP_MEMBERS)]


def words(count: int, random: np.random.Generator) -> str:
    return " ".join(f"w{n:03x}" for n in random.integers(0, 2_000, count))


def longest_item(n: int) -> Item:
    text = words(limits.TEXT_CHARACTERS // 5, np.random.default_rng(n))
    return Item(item_id=long_id(n), description=text, tags=longest_tags(n))


def longest_tags(owner: object) -> list[str]:
    return [f"{owner}-{n}-".ljust(limits.TAG_CHARACTERS, "x") for n in range(limits.TAGS)]


def load(client: Client, n_items: int) -> None:
    """Fill both domains and refresh."""
    random = np.random.default_rng(0)
    for domain, item_ids in (
        (PLAIN, [f"item-{n}" for n in range(n_items)]),
        (LONG, [long_id(n) for n in range(_LONG_ITEMS)]),
    ):
        for start in range(0, len(item_ids), 2_000):
            items = [Item(item_id=i, description=words(5, random)) for i in item_ids[start : start + 2_000]]
            client.put_items(domain, items)
        users = [*USERS, *LONG_MEMBERS]
        batches = (_ratings(users[n : n + 200], item_ids, random) for n in range(0, len(users), 200))
        list(client.import_ratings(domain, batches))
    client.refresh()


def _ratings(users: list[str], item_ids: list[str], random: np.random.Generator) -> RatingColumns:
    count = len(users) * _RATINGS_A_USER
    popular_first = (random.random(count) ** 3 * len(item_ids)).astype(int)
    return RatingColumns(
        user_ids=np.repeat(users, _RATINGS_A_USER).tolist(),
        item_ids=[item_ids[n] for n in popular_first],
        ratings=random.integers(1, 6, count).tolist(),
    )
