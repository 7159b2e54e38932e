"""The Compose file, checked by Compose, and its commands and environment run as local processes."""

import json
import os
import random
import re
import subprocess
import sys
import threading
import urllib.request
from pathlib import Path

import pytest
from grpc import StatusCode

from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.supervisor import Supervisor
from tests.deploy.name_server import NameServer
from tests.waiting import eventually

ROOT = Path(__file__).parents[2]
DOMAINS = ["restaurants", "hotels", "attractions", "shopping"]
TRAINERS = [f"{domain}-trainer" for domain in DOMAINS]


@pytest.fixture(scope="module")
def services(tool):
    command = [tool("docker-compose"), "config", "--format", "json"]
    return json.loads(subprocess.check_output(command, cwd=ROOT))["services"]


def test_only_the_gateway_is_published_and_only_on_loopback(services):
    assert set(services) == {*DOMAINS, *TRAINERS, "aggregator", "gateway", "redis", "secrets"}
    published = {(name, port["host_ip"]) for name, each in services.items() for port in each.get("ports", [])}
    assert published == {("gateway", "127.0.0.1")}


def test_services_are_unprivileged_scalable_and_hold_no_password(services):
    for service in services.values():
        assert (service["user"], service["read_only"]) == ("999", True)
        assert service.get("restart") == (None if "build" in service else "unless-stopped")
        assert "container_name" not in service
        assert not re.search("KEY|PASSWORD|@", str(service.get("environment")))


class Engine:
    """Gives each container an address of the loopback range, and each volume a folder."""

    def __init__(self, services, folder, names, supervisor):
        self.services, self.folder, self.names, self.supervisor = services, folder, names, supervisor
        self.network = f"127.{random.randrange(1, 255)}.{random.randrange(255)}"
        self.count = 1

    def start(self, name):
        self.count += 1
        service, ip = self.services[name], f"{self.network}.{self.count}"

        def local(text):
            for volume in service["volumes"]:
                (self.folder / volume["source"]).mkdir(exist_ok=True)
                text = re.sub(f"^{volume['target']}", str(self.folder / volume["source"]), text)
            text = text.replace("//redis:", f"//{self.names.hosts.get('redis', [''])[0]}:")
            text = text.replace("dns:///", f"dns://127.0.0.1:{self.names.server_address[1]}/")
            return sys.executable if text == "python" else text.replace("0.0.0.0", ip)

        command = [local(word) for word in service["command"]] + (["--bind", ip] if name == "redis" else [])
        env = {setting: local(value) for setting, value in service.get("environment", {}).items()}
        address = f"{ip}:6379" if name == "redis" else env.get("CDGRS_LISTEN", "")
        child = Child(name, command, os.environ | env, self.folder / f"{ip}.log", address)
        child.metrics_address = env.get("CDGRS_METRICS_LISTEN", "")
        self.supervisor.add([child])
        child.start(wait=False)
        self.names.hosts.setdefault(name, []).append(ip)
        return child


@pytest.fixture
def engine(services, tool, tmp_path):
    tool("redis-server")
    if sys.platform != "linux":
        pytest.skip("only Linux answers on the whole loopback range")
    with NameServer() as names, Supervisor() as supervisor:
        threading.Thread(target=names.serve_forever, daemon=True).start()
        yield Engine(services, tmp_path, names, supervisor)
        names.shutdown()


def test_the_commands_make_a_locked_cluster_in_which_a_new_replica_gets_traffic(engine, tmp_path):
    keys = set()
    for _ in range(2):
        engine.start("secrets").join()
        keys.add((tmp_path / "secrets/cdgrs_admin_keys").read_text().strip())
    (key,) = keys
    children = [engine.start(name) for name in ("redis", "gateway", "aggregator", *DOMAINS, *TRAINERS)]
    for child in children:
        child.start()

    with Client(children[1].address) as stranger, pytest.raises(CdgrsError) as refusal:
        stranger.get_status()
    assert refusal.value.code == StatusCode.UNAUTHENTICATED

    with Client(children[1].address, key=key) as client:
        eventually(lambda: not client.get_status().unreachable)
        for domain in DOMAINS:
            client.rate(domain, "bob", f"best of {domain}", 5)
            assert client.recommend(domain, ["ann"]).recommendations[0].item_id == f"best of {domain}"
        assert not client.refresh().refresh.error

        replica = engine.start("restaurants")
        replica.start()

        def replica_has_ranked():
            try:
                assert client.recommend("restaurants", ["ann"]).recommendations
            except CdgrsError as error:
                pytest.fail(f"a read failed while connections were renewed: {error}")
            with urllib.request.urlopen(f"http://{replica.metrics_address}/metrics") as reply:
                return b"DomainService.Rank" in reply.read()

        eventually(replica_has_ranked, seconds=60)
