"""A refresh that hangs or loses a process ends, and leaves no trainer behind."""

from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from cdgrs.client import CdgrsError, Client
from tests.aggregator.refreshing import fill, generations, is_alive, restart, workers
from tests.waiting import eventually


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(["eat"])


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        fill(client, "eat", range(40))
        yield client


def test_a_trainer_that_hangs_is_ended_at_the_limit_for_a_step(client, cluster):
    restart(cluster, client, "aggregator", CDGRS_TRAINER_STEP_SECONDS="2")
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(client.refresh)
        (trainer,) = eventually(lambda: workers(cluster, "eat"))
        trainer.suspend()
        with pytest.raises(CdgrsError, match="failed in eat: its trainer did not finish a step in 2 s"):
            call.result()
    eventually(lambda: not is_alive(trainer))
    assert not client.get_status().refresh.running
    restart(cluster, client, "aggregator", CDGRS_TRAINER_STEP_SECONDS="")


@pytest.mark.parametrize("service", ["eat", "aggregator"])
def test_no_trainer_outlives_a_killed_service_and_the_next_refresh_works(client, cluster, service):
    before = generations(client)["eat"]
    client.rate("eat", service, "eat0-0", 5)  # Without a write, the last refresh would do for the next.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(client.refresh)
        started = eventually(lambda: workers(cluster, "eat")) + workers(cluster, "aggregator")
        psutil.Process(cluster.processes[service][0].pid).kill()
        eventually(lambda: not any(map(is_alive, started)))
    assert eventually(client.refresh).refresh.generation == generations(client)["eat"] > before
