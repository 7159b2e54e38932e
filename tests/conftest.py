"""Real clusters and a real Redis, on free loopback ports."""

import os
import shutil
from contextlib import ExitStack, contextmanager

import pytest

from cdgrs_cli.cluster import LocalCluster
from cdgrs_cli.cluster.ports import Ports
from cdgrs_cli.cluster.redis_server import redis_child
from cdgrs_cli.cluster.supervisor import Supervisor

# The settings of whoever runs the tests could point at a cluster that matters.
for name in [name for name in os.environ if name.upper().startswith("CDGRS_")]:
    del os.environ[name]


@contextmanager
def _clusters(tmp_path_factory):
    with ExitStack() as stack:

        def start(domains=("restaurants", "hotels"), *, data_dir=None, env=None, **options):
            """Start a LocalCluster. It refreshes only on request, unless `env` says otherwise."""
            data_dir = data_dir or tmp_path_factory.mktemp("cluster")
            env = {"CDGRS_AUTO_REFRESH": "false", **(env or {})}
            return stack.enter_context(LocalCluster(data_dir, domains, env=env, **options))

        yield start


@pytest.fixture
def start_cluster(tmp_path_factory):
    with _clusters(tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="module")
def start_module_cluster(tmp_path_factory):
    with _clusters(tmp_path_factory) as start:
        yield start


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Restaurants and hotels, shared by tests that use ids of their own."""
    with _clusters(tmp_path_factory) as start:
        yield start()


@pytest.fixture(scope="session")
def client(cluster):
    from cdgrs.client import Client

    with Client(cluster.address) as client:
        yield client


@pytest.fixture
def ports():
    """`ports.reserve()` returns a free loopback address."""
    ports = Ports()
    yield ports
    ports.close()


@pytest.fixture
def redis_server(tmp_path_factory, ports):
    """An empty Redis, as a Child with its `url`."""
    folder = tmp_path_factory.mktemp("redis")
    child, child.url = redis_child(folder, folder / "redis.log", ports.reserve(), dict(os.environ))
    with Supervisor() as supervisor:
        supervisor.add([child])
        child.start()
        yield child


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture(scope="session")
def tool():
    """`tool(name)` returns a program's path. Without it the test is skipped, or in CI fails."""

    def find(name):
        found = shutil.which(name)
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not on PATH")
        return found

    return find
