"""Erasure, export and backup, when the cluster has data of a domain that it no longer serves."""

import json

import redis

from cdgrs.client import Client
from cdgrs_cli.cluster import LocalCluster
from tests.gateway.town import refused
from tests.waiting import eventually

QUIET = {"CDGRS_AUTO_REFRESH": "false"}


def test_a_left_out_domain_is_erased_from_backed_up_and_not_passed_over_by_an_export(tmp_path):
    def running(folder, *domains, **options):
        return LocalCluster(tmp_path / folder, domains, env=QUIET, **options)

    with running("first", "a", "b", scales={"b": "0:10"}) as cluster, Client(cluster.address) as client:
        client.put_ratings("b", [("erase-me", "inn", 9), ("stays", "inn", 8)])
        client.visit("b", ["erase-me", "stays"], "spa")
    with running("first", "a") as cluster, Client(cluster.address) as client:
        with refused("FAILED_PRECONDITION", "the domain b holds data of this user"):
            client.export_user("erase-me")
        with refused("FAILED_PRECONDITION", "the domain b holds data of this user"):
            client.merge_user("erase-me", "stays")
        assert client.look_up_users("erase-me").users[0].domains == ["b"]
        assert not client.erase_user("erase-me").pending
        assert not [f for f in tmp_path.rglob("*") if f.is_file() and b"erase-me" in f.read_bytes()]
        assert not client.export_user("erase-me").domains[0].ratings
        parts = [reply.part for reply in client.backup()]
    with running("second", "a") as cluster, Client(cluster.address) as client:
        client.restore(parts)
        parts = [reply.part for reply in client.backup()]
    with running("third", "a", "b") as cluster, Client(cluster.address) as client:
        client.restore(parts)
        kept = client.list_ratings("b", "stays")
        assert ([each.rating for each in kept.ratings], len(kept.visits)) == ([8], 1)
        assert [(each.users, each.max_rating) for each in client.get_status().domains] == [(0, 5), (1, 10)]


def test_a_left_out_domain_on_another_redis_is_waited_for_until_it_is_retired(start_cluster, redis_url):
    cluster = start_cluster(["a", "b"])
    domain, gateway = cluster.processes["b"][0], cluster.processes["gateway"][0]
    with Client(cluster.address) as client, redis.from_url(cluster.redis_url) as server:

        def restart(child, **settings):
            child.stop()
            child.env = {**child.env, **{f"CDGRS_{name}": value for name, value in settings.items()}}
            child.start()

        restart(domain, REDIS_URL=redis_url)
        server.delete(*server.keys("cdgrs:domain:b:*"))
        restart(gateway)
        eventually(lambda: server.exists("cdgrs:gateway:local:domains-elsewhere"))
        restart(gateway, DOMAINS=json.dumps({"a": cluster.processes["a"][0].address}))
        eventually(lambda: not client.get_status().unreachable)

        erasure = client.erase_user("ann")
        assert erasure.pending == ["b"] and erasure.obstacles[0].needs_action
        for call in (lambda: client.export_user("bob"), lambda: list(client.backup())):
            with refused("FAILED_PRECONDITION", "the domain b is left out.*CDGRS_RETIRED_DOMAINS"):
                call()
        restart(gateway, RETIRED_DOMAINS='["b"]')
        eventually(lambda: client.get_status().pending_erasures == 0)
        assert list(client.backup())
