import random

import pytest

from cdgrs.client import Client, Item
from cdgrs_cli.cluster import LocalCluster

TASTES = {"sea": "fish oysters harbour shrimp", "green": "salad lentils garden tofu"}


def rows(domain, rng, people):
    """Two camps. Each mostly goes to its own twenty places, likes them, and dislikes the other's."""
    for n in range(people):
        for camp, other in (("sea", "green"), ("green", "sea")):
            for number in rng.sample(range(20), 7):
                yield f"{camp}{n}", f"{domain}-{camp}{number}", 5
            yield f"{camp}{n}", f"{domain}-{other}{rng.randrange(20)}", rng.choice([1, 2])


@pytest.fixture(scope="session")
def camps(tmp_path_factory):
    """A refreshed cluster. People numbered from 30 have rated only hotels; nobody has rated in `empty`."""
    rng, env = random.Random(0), {"CDGRS_AUTO_REFRESH": "false"}
    with (
        LocalCluster(tmp_path_factory.mktemp("camps"), ["eat", "stay", "empty"], env=env) as cluster,
        Client(cluster.address) as client,
    ):
        items = [
            Item(item_id=f"eat-{camp}{n}", description=" ".join(rng.sample(words.split(), 3)))
            for camp, words in TASTES.items()
            for n in range(20)
        ]
        client.put_items("eat", items)
        client.put_ratings("eat", list(rows("eat", rng, 30)))
        client.put_ratings("stay", list(rows("stay", rng, 35)))
        client.refresh()
        yield client
