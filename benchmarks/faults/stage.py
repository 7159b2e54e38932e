"""The cluster that the faults happen to."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from benchmarks.faults.scenarios import DOMAINS, REPLICATED
from cdgrs.client import Client
from cdgrs_cli.city import generate_city, load_city
from cdgrs_cli.cluster import LocalCluster


@contextmanager
def loaded_cluster(ratings: int) -> Iterator[tuple[LocalCluster, Client, list[str]]]:
    """Yield two replicas of each service with a generated city, a client, and the ids of its people."""
    city = generate_city(ratings)
    replicas, env = dict.fromkeys(REPLICATED, 2), {"CDGRS_AUTO_REFRESH": "false"}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(folder, DOMAINS, replicas=replicas, env=env) as cluster,
        Client(cluster.address, key="") as client,
    ):
        load_city(client, city, DOMAINS)
        client.refresh()
        yield cluster, client, city.people.ids.tolist()
