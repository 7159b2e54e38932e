"""What a refresh stored is a cache: without it, services start and answer as before the first refresh."""

import pytest
import redis

from cdgrs.client import Client
from tests.aggregator.refreshing import fill, generations, listed, restart
from tests.waiting import eventually


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(["eat", "stay"])


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        fill(client, "eat", range(60))
        fill(client, "stay", range(80))
        yield client


@pytest.fixture(scope="module")
def unrefreshed(client):
    return listed(client, "eat", "u70", ignore_influence=True)


@pytest.fixture
def store(cluster):
    with redis.from_url(cluster.redis_url) as store:
        yield store


def test_a_domain_starts_with_a_damaged_fit_and_takes_writes(cluster, client, unrefreshed, store):
    generation = client.refresh().refresh.generation
    assert listed(client, "eat", "u70", ignore_influence=True) != unrefreshed
    store.lset(f"cdgrs:domain:eat:blob:fit:{generation}", 0, b"damaged")
    restart(cluster, client, "eat")
    eat, _ = client.get_status().domains
    assert (eat.generation, eat.unreadable_generation, eat.stale) == (0, generation, False)

    def list_by_a_new_context():
        """A gateway keeps one for up to a minute, and the aggregator takes a second to hear of the fit."""
        restart(cluster, client, "gateway")
        return listed(client, "eat", "u70", ignore_influence=True)

    eventually(lambda: list_by_a_new_context() == unrefreshed)
    client.rate("eat", "newcomer", "eat0-0", 5)
    assert client.get_status().domains[0].ratings == eat.ratings + 1


def test_a_refresh_follows_when_the_aggregators_result_is_missing(cluster, client, store):
    generation = client.refresh().refresh.generation
    assert store.delete(f"cdgrs:aggregator:blob:trust:{generation}")
    restart(cluster, client, "aggregator")
    assert "cannot read" in client.get_status().refresh.error
    assert listed(client, "eat", "u70", ignore_influence=True)
    assert not client.list_influential_users().users
    restart(cluster, client, "aggregator", CDGRS_AUTO_REFRESH="true")
    eventually(lambda: client.list_influential_users().users)


def test_a_refresh_follows_when_a_domains_fit_is_missing(cluster, client, store):
    restart(cluster, client, "aggregator", CDGRS_AUTO_REFRESH="true")
    generation = client.refresh().refresh.generation
    assert store.delete(f"cdgrs:domain:eat:blob:fit:{generation}")
    restart(cluster, client, "eat")
    eventually(lambda: generations(client)["eat"] > generation)
    restart(cluster, client, "aggregator", CDGRS_AUTO_REFRESH="false")


def test_generations_go_on_counting_when_the_record_of_the_last_is_damaged(cluster, client, store):
    generation = client.refresh().refresh.generation
    (key,) = store.keys("cdgrs:aggregator:refresh:*")
    store.hset(key, "record", store.hget(key, "record")[:20])
    restart(cluster, client, "aggregator")
    assert client.refresh().refresh.generation == generation + 1
    assert set(generations(client).values()) == {generation + 1}
