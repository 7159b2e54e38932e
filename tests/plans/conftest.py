from uuid import uuid4

import pytest

from cdgrs.client import Client
from cdgrs_cli.cluster import LocalCluster
from tests.cli.conftest import cdgrs  # noqa: F401
from tests.plans.towns import DOMAINS, Town


@pytest.fixture(scope="session")
def planner(tmp_path_factory):
    """A cluster in which nobody has rated anything at first."""
    with LocalCluster(
        tmp_path_factory.mktemp("plans"), DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"}
    ) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def gateway(planner):
    return planner.address


@pytest.fixture(scope="session")
def api(gateway):
    with Client(gateway) as client:
        yield client


@pytest.fixture
def town(api):
    return Town(api, uuid4().hex[:8])
