from uuid import uuid4

import pytest

from cdgrs.client import Client
from cdgrs_cli.cluster import LocalCluster
from tests.gateway.town import populate


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    """The generated town behind two gateways. Tests add users of their own, and items only to `shops`."""
    with LocalCluster(
        tmp_path_factory.mktemp("town"),
        ["restaurants", "hotels", "shops"],
        replicas={"gateway": 2},
        scales={"shops": "0:10"},
        env={"CDGRS_AUTO_REFRESH": "false"},
    ) as cluster:
        with Client(cluster.address) as client:
            populate(client)
        yield cluster


@pytest.fixture(scope="session")
def api(town):
    with Client(town.processes["gateway"][0].address) as client:
        yield client


@pytest.fixture(scope="session")
def other_api(town):
    """The second gateway."""
    with Client(town.processes["gateway"][1].address) as client:
        yield client


@pytest.fixture
def new():
    """`new("a")` is an id that no other test uses."""
    prefix = uuid4().hex[:8]
    return lambda name: f"{prefix}-{name}"
