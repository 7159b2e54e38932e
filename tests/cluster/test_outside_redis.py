"""A cluster on a Redis that it did not start."""

import signal

import pytest
import redis

from benchmarks.faults.sentinel import sentinel_group
from cdgrs.client import Client
from cdgrs.errors import CdgrsError
from cdgrs_cli.cluster import LocalCluster
from tests.waiting import eventually


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        (("appendonly", "no"), "appendonly is off"),
        (("appendfsync", "everysec"), "appendfsync is everysec"),
        (("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru"), "maxmemory-policy is allkeys-lru"),
    ],
)
def test_a_redis_that_could_lose_data_is_refused(start_cluster, redis_url, config, reason):
    server = redis.from_url(redis_url)
    server.config_set(*config)
    with pytest.raises(CdgrsError, match=f"{reason}.*CDGRS_ACCEPT_UNSAFE_REDIS"):
        start_cluster(["a"], env={"CDGRS_REDIS_URL": redis_url})
    assert server.keys() == []


def test_an_operator_can_accept_such_a_redis(start_cluster, redis_url):
    redis.from_url(redis_url).config_set("appendonly", "no")
    cluster = start_cluster(["a"], env={"CDGRS_REDIS_URL": redis_url, "CDGRS_ACCEPT_UNSAFE_REDIS": "true"})
    assert "redis" not in cluster.processes
    with Client(cluster.address) as client:
        assert client.rate("a", "ann", "x", 4).counts.stored == 1


def test_a_store_of_an_unknown_format_is_refused_untouched(start_cluster, redis_url):
    server = redis.from_url(redis_url)
    stored = {b"cdgrs:domain:a:format": b"99", b"cdgrs:domain:a:head": b"from a later version"}
    server.mset(stored)
    with pytest.raises(CdgrsError, match="has format 99"):
        start_cluster(["a"], env={"CDGRS_REDIS_URL": redis_url})
    assert {key: server.get(key) for key in server.keys("cdgrs:domain:*")} == stored


def test_a_wrong_password_is_refused_at_start(start_cluster, redis_server):
    with pytest.raises(CdgrsError, match="Redis refuses the password"):
        start_cluster(["a"], env={"CDGRS_REDIS_URL": f"redis://:wrong@{redis_server.address}"})


def test_a_throw_away_cluster_ignores_the_redis_of_the_environment(tmp_path, redis_url, monkeypatch):
    monkeypatch.setenv("CDGRS_REDIS_URL", redis_url)
    with LocalCluster(tmp_path, ["a"]):
        assert redis.from_url(redis_url).keys() == []


def test_services_follow_sentinel_when_the_master_dies(tool, tmp_path):
    tool("redis-sentinel")
    with (
        sentinel_group(tmp_path, replicas=1) as group,
        LocalCluster(tmp_path / "cluster", ["a"], env=group.env) as cluster,
        Client(cluster.address) as client,
    ):
        client.rate("a", "ann", "before", 4)
        group.servers[0].stop(signal.SIGKILL)
        eventually(lambda: client.rate("a", "ann", "after", 5))
        assert [r.item_id for r in client.list_ratings("a", "ann").ratings] == ["after", "before"]
        assert group.master is group.servers[1]
        eventually(lambda: not client.recommend("a", ["bob"]).stale)


def test_a_redis_that_is_still_loading_is_waited_for(start_cluster, redis_server):
    with redis.from_url(redis_server.url).pipeline(transaction=False) as writes:
        for n in range(5000):
            writes.set(f"filler:{n}", n)
        writes.execute()
    redis_server.stop()
    redis_server.command = [*redis_server.command, "--key-load-delay", "2000"]
    redis_server.start()
    with Client(start_cluster(["a"], env={"CDGRS_REDIS_URL": redis_server.url}).address) as client:
        assert client.rate("a", "ann", "x", 4).counts.stored == 1
