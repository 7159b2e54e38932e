import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from cdgrs.client import CdgrsError, Client
from tests.aggregator.refreshing import workers
from tests.waiting import eventually

RATINGS = [(f"u{u}", f"i{i}", 1 + (u * i) % 5) for u in range(12) for i in range(8) if (u + i) % 3]


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(["eat"], replicas={"eat": 2, "aggregator": 2})


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        client.put_ratings("eat", RATINGS)
        client.refresh()
        yield client


def lists(client):
    return [
        [e.item_id for e in client.recommend("eat", ["u1"], model="ctr").recommendations] for _ in range(4)
    ]


def test_every_replica_serves_the_same_fit_once_refresh_returns(client):
    generation = client.refresh().refresh.generation
    assert {client.get_status().domains[0].generation for _ in range(4)} == {generation}
    first, *others = lists(client)
    assert first and others == [first] * 3


def test_one_replica_refreshes_at_a_time(client, cluster):
    most = 0
    with ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(client.refresh) for _ in range(4)]
        while not all(call.done() for call in calls):
            most = max(most, len(workers(cluster, "aggregator")))
        assert all(call.result().refresh.generation for call in calls)
    assert most == 1


def test_queries_go_on_during_a_fit_and_a_failed_one_keeps_the_last_good_one(client, cluster):
    generation, before = client.get_status().refresh.generation, lists(client)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(client.refresh)
        (worker,) = eventually(lambda: workers(cluster, "eat"))
        worker.send_signal(signal.SIGSTOP)
        assert client.get_status().refresh.running
        assert lists(client) == before
        worker.kill()
        with pytest.raises(CdgrsError, match="the refresh failed in eat"):
            call.result()
    status = client.get_status().refresh
    assert (status.generation, "failed in eat" in status.error) == (generation, True)
    assert lists(client) == before
    assert client.refresh().refresh.error == ""


def test_no_process_of_a_refresh_outlives_it(client, cluster):
    client.refresh()
    eventually(lambda: not workers(cluster, "eat") + workers(cluster, "aggregator"), seconds=10)


def test_a_refresh_starts_by_itself_after_changes(start_cluster):
    with Client(start_cluster(["eat"], env={"CDGRS_AUTO_REFRESH": "true"}).address) as client:
        client.put_ratings("eat", RATINGS)
        assert eventually(lambda: client.list_influential_users().users)
