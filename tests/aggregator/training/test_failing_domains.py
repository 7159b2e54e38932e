"""A domain that is down or failing costs the others nothing but what it would have told them."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from cdgrs.client import Client
from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.supervisor import Supervisor
from tests.aggregator.refreshing import fill, generations, listed, restart, workers
from tests.waiting import eventually


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(["eat", "shop", "stay"])


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        for domain, users in {"eat": range(150), "shop": range(200), "stay": range(20, 200)}.items():
            fill(client, domain, users)
        client.refresh()
        yield client


def test_a_domain_that_returns_mixes_no_old_embeddings_into_new_fits(client, cluster):
    (stay,), before = cluster.processes["stay"], generations(client)
    stay.stop()
    outcome = client.refresh().refresh
    assert outcome.failed_domains == ["stay"]
    assert "failed in stay" in outcome.error
    assert client.get_status().refresh.error == outcome.error
    without_it = listed(client, "eat", "u181")

    stay.start()
    eventually(lambda: not client.get_status().unreachable)
    assert generations(client) == {**before, "eat": outcome.generation, "shop": outcome.generation}
    eventually(lambda: not client.recommend("eat", ["u181"]).unreachable)
    assert listed(client, "eat", "u181") == without_it
    assert [item_id[:5] for item_id, _ in listed(client, "stay", "u2")[:5]] == ["stay2"] * 5
    mended = client.refresh().refresh
    assert (mended.error, mended.failed_domains) == ("", [])
    assert set(generations(client).values()) == {mended.generation}


def test_a_trainer_that_dies_fails_its_domain_alone(client, cluster):
    before = generations(client)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(client.refresh)
        eventually(lambda: workers(cluster, "shop"))[0].kill()
        outcome = call.result().refresh
    assert outcome.failed_domains == ["shop"]
    assert generations(client) == {**before, "eat": outcome.generation, "stay": outcome.generation}


def test_a_trainer_elsewhere_makes_the_same_fit_while_the_domain_starts_none(
    client, cluster, ports, tmp_path
):
    client.refresh()
    expected, address = listed(client, "eat", "u181"), ports.reserve()
    env = {**cluster.processes["eat"][0].env, "CDGRS_LISTEN": address, "CDGRS_METRICS_LISTEN": ""}
    trainer = Child(
        "trainer", [sys.executable, "-m", "cdgrs_domain.training"], env, tmp_path / "log", address
    )
    with Supervisor() as supervisor, ThreadPoolExecutor(1) as pool:
        supervisor.add([trainer])
        trainer.start()
        restart(cluster, client, "aggregator", CDGRS_TRAINERS=json.dumps({"eat": address}))
        call = pool.submit(client.refresh)
        while not wait([call], timeout=0.05).done:
            assert not workers(cluster, "eat")
        assert generations(client)["eat"] == call.result().refresh.generation
        assert listed(client, "eat", "u181") == expected
    restart(cluster, client, "aggregator", CDGRS_TRAINERS="")


def test_refreshes_start_by_themselves_without_a_domain_and_again_when_it_returns(client, cluster):
    (stay,) = cluster.processes["stay"]
    restart(cluster, client, "aggregator", CDGRS_AUTO_REFRESH="true")
    stay.stop()
    fill(client, "eat", range(150), seed=1)
    eventually(lambda: client.get_status().refresh.failed_domains == ["stay"])
    stay.start()
    eventually(lambda: not client.get_status().refresh.failed_domains)
    restart(cluster, client, "aggregator", CDGRS_AUTO_REFRESH="false")
