"""Domains that join a running cluster, and addresses that pass from one service to another."""

import subprocess
import sys
from contextlib import contextmanager

import pytest
from grpc import StatusCode

from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs.v1.profile_service_pb2 import Profile
from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.supervisor import Supervisor
from tests.waiting import eventually


@pytest.fixture(scope="module")
def open_cluster(start_module_cluster):
    return start_module_cluster(["restaurants"], env={"CDGRS_OPEN_ROSTER": "true"})


@pytest.fixture
def api(open_cluster):
    with Client(open_cluster.address) as client:
        eventually(lambda: not client.get_status().unreachable)
        yield client


@pytest.fixture
def running(open_cluster, tmp_path):
    @contextmanager
    def run(module, domain, address, **settings):
        own = {"CDGRS_DOMAIN": domain, "CDGRS_LISTEN": address, "CDGRS_METRICS_LISTEN": "", **settings}
        env = open_cluster.processes["restaurants"][0].env | own
        child = Child(domain, [sys.executable, "-m", module], env, tmp_path / f"{module}.log", address)
        with Supervisor() as supervisor:
            supervisor.add([child])
            child.start()
            yield

    return run


def names(api):
    return [domain.name for domain in api.get_status().domains]


def restart_callers(cluster):
    callers = [*cluster.processes["aggregator"], *cluster.processes["gateway"]]
    for child in callers:
        child.stop()
        child.start(wait=False)
    for child in callers:
        child.start()


def test_a_domain_joins_with_its_trainer_and_is_missed_until_it_is_struck_off(
    open_cluster, api, running, ports
):
    address, trainer = ports.reserve(), ports.reserve()
    with running("cdgrs_domain", "cafés", address, CDGRS_JOIN_AS=address):
        eventually(lambda: api.rate("cafés", "bob", "corner", 5))
        assert eventually(lambda: api.recommend("cafés", ["ann"])).recommendations[0].item_id == "corner"
        api.put_profiles([Profile(user_id="ann")], update_fields=["domains.cafés.budget"])
        with running("cdgrs_domain.training", "cafés", trainer, CDGRS_JOIN_AS=trainer):
            eventually(lambda: api.refresh().refresh.generation == api.get_status().domains[1].generation)
        assert "its trainer is unavailable" in api.refresh().refresh.error

    restart_callers(open_cluster)
    eventually(lambda: api.get_status().unreachable == ["cafés"])
    leave = [sys.executable, "-m", "cdgrs_cli.cluster.leave", "cafés"]
    env = open_cluster.processes["gateway"][0].env
    subprocess.run(leave, env=env, check=True)
    assert "has joined" in subprocess.run(leave, env=env, capture_output=True, text=True).stderr
    restart_callers(open_cluster)
    assert eventually(lambda: names(api)) == ["restaurants"]


def test_a_write_is_not_taken_by_the_domain_that_now_has_the_address(open_cluster, api, running):
    def refusal():
        with pytest.raises(CdgrsError) as raised:
            api.rate("restaurants", "cy", "diner", 4)
        assert raised.value.code == StatusCode.UNAVAILABLE
        return raised.value.message

    (restaurants,) = open_cluster.processes["restaurants"]
    restaurants.stop()
    try:
        with running("cdgrs_domain", "bars", restaurants.address):
            eventually(lambda: "its address now belongs to bars" in refusal())
    finally:
        restaurants.start()
