"""What a cluster does while a part of it is away."""

import queue
import signal

import pytest
import redis
from grpc import StatusCode

from cdgrs.client import Client, RatingColumns
from cdgrs.errors import CdgrsError
from cdgrs_cli.cluster.ports import is_open
from tests.waiting import eventually


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster()


@pytest.fixture
def client(cluster):
    with Client(cluster.address) as client:
        client.put_ratings("hotels", [("ann", "inn", 5), ("bob", "inn", 5), ("bob", "lodge", 5)])
        yield client
        for replicas in cluster.processes.values():
            replicas[0].send(signal.SIGCONT)
            replicas[0].start()
        eventually(lambda: is_whole(client))


def is_whole(client):
    answer = client.recommend("hotels", ["ann"])
    return not (answer.unreachable or answer.stale or client.get_status().unreachable)


def test_services_start_in_any_order_and_listen_only_when_ready(cluster, client):
    children = [cluster.processes[name][0] for name in ("gateway", "aggregator", "hotels", "restaurants")]
    for child in [*children, cluster.processes["redis"][0]]:
        child.stop()
    for child in children:
        child.start(wait=False)
        eventually(lambda child=child: "waiting for Redis" in child.last_words())
        assert not is_open(child.address)
    cluster.processes["redis"][0].start()
    eventually(lambda: is_whole(client))
    assert client.recommend("hotels", ["ann"]).recommendations[0].item_id == "lodge"


@pytest.mark.parametrize("name", ["gateway", "hotels"])
def test_a_call_under_way_is_finished_after_sigterm(cluster, client, name):
    service, batches = cluster.processes[name][0], queue.Queue()
    direct = Client(service.address, key=cluster.internal_key)
    replies = direct.import_ratings("hotels", iter(batches.get, None))
    batches.put(RatingColumns(user_ids=[name], item_ids=["inn"], ratings=[3]))
    assert next(replies).counts.stored == 1
    service.stop(wait=False)
    eventually(lambda: not is_open(service.address))
    batches.put(RatingColumns(user_ids=[name], item_ids=["lodge"], ratings=[3]))
    batches.put(None)
    assert [reply.counts.stored for reply in replies] == [1]
    direct.close()
    service.join()
    assert service.status == 0


@pytest.mark.parametrize("how", ["killed", "frozen"])
def test_without_redis_reads_are_marked_stale_and_writes_fail(cluster, client, how):
    eventually(lambda: is_whole(client))
    server = cluster.processes["redis"][0]
    server.stop(signal.SIGKILL) if how == "killed" else server.send(signal.SIGSTOP)
    for _ in range(3):
        answer = client.recommend("hotels", ["ann"])
        assert answer.recommendations[0].item_id == "lodge"
        assert answer.stale
        assert "redis" in answer.unreachable
    with pytest.raises(CdgrsError, match="cannot reach Redis") as refusal:
        client.rate("restaurants", "cy", "diner", 4)
    assert refusal.value.code == StatusCode.UNAVAILABLE


def test_the_first_write_after_a_restart_of_redis_succeeds(cluster, client):
    client.put_group("before", ["ann"])
    server = cluster.processes["redis"][0]
    server.stop(signal.SIGKILL)
    server.start()
    eventually(lambda: not redis.from_url(cluster.redis_url).info()["loading"])
    assert client.rate("hotels", "dee", "inn", 2).counts.stored == 1
    assert client.put_group("after", ["ann"]).group.member_ids == ["ann"]


def test_without_the_target_domain_a_query_is_unavailable(cluster, client):
    cluster.processes["hotels"][0].stop(signal.SIGKILL)
    with pytest.raises(CdgrsError, match="hotels") as refusal:
        client.recommend("hotels", ["ann"])
    assert refusal.value.code == StatusCode.UNAVAILABLE


def test_a_failure_behind_the_aggregator_names_the_domain(cluster, client):
    answer = client.recommend("hotels", ["ann"])
    cluster.processes["hotels"][0].stop(signal.SIGKILL)
    with pytest.raises(CdgrsError, match=r"^hotels is unavailable$"):
        client.send_feedback(answer.answer_id, "lodge", "good")
    cluster.processes["restaurants"][0].stop(signal.SIGKILL)
    with pytest.raises(CdgrsError, match=r"^no domain answered: hotels, restaurants$"):
        client.find_companions("ann")
