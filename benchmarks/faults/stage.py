"""The cluster that the faults happen to."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchmarks.faults.scenarios import DOMAINS, REPLICATED
from cdgrs.client import Client
from cdgrs_cli.city import generate_city, load_city
from cdgrs_cli.cluster import LocalCluster


@contextmanager
def loaded_cluster(
    ratings: int, replicated: Sequence[str] = REPLICATED, **settings: str
) -> Iterator[tuple[LocalCluster, Client, list[str]]]:
    """Yield a cluster with a generated city and two replicas of some services, a client, and people's ids."""
    city = generate_city(ratings)
    replicas, env = dict.fromkeys(replicated, 2), {"CDGRS_AUTO_REFRESH": "false", **settings}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(folder, DOMAINS, replicas=replicas, env=env) as cluster,
        Client(cluster.address, key="") as client,
    ):
        load_city(client, city, DOMAINS)
        client.refresh()
        yield cluster, client, city.people.ids.tolist()
