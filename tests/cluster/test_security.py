"""The locks between services."""

import json
import socket
import ssl
import urllib.request

import grpc
import pytest
import redis
import trustme
from pydantic import ValidationError

from cdgrs.client import Client
from cdgrs.names import split_address
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.v1 import (
    aggregator_service_pb2,
    candidate_service_pb2,
    domain_service_pb2,
    planner_service_pb2,
    store_service_pb2,
)

INTERNAL = {
    "hotels": [candidate_service_pb2, domain_service_pb2, store_service_pb2],
    "aggregator": [aggregator_service_pb2, planner_service_pb2, store_service_pb2],
}


@pytest.mark.parametrize("name", INTERNAL)
@pytest.mark.parametrize("metadata", [[], [("authorization", "Bearer wrong")]], ids=["no key", "wrong key"])
def test_every_internal_method_needs_the_internal_key(cluster, name, metadata):
    services = [s for module in INTERNAL[name] for s in module.DESCRIPTOR.services_by_name.values()]
    with grpc.insecure_channel(cluster.processes[name][0].address) as channel:
        for method in (method for service in services for method in service.methods):
            call = channel.unary_stream(f"/{method.containing_service.full_name}/{method.name}")
            with pytest.raises(grpc.RpcError) as refusal:
                list(call(b"", timeout=30, metadata=metadata))
            assert refusal.value.code() == grpc.StatusCode.UNAUTHENTICATED, method.name


def test_redis_needs_its_password_and_syncs_every_write(cluster):
    with pytest.raises(redis.AuthenticationError):
        redis.Redis(*split_address(cluster.processes["redis"][0].address), retry=None).ping()
    config = redis.from_url(cluster.redis_url).config_get("append*", "save")
    assert (config["appendonly"], config["appendfsync"], config["save"]) == ("yes", "always", "")


def test_listening_beyond_loopback_needs_a_key():
    with pytest.raises(ValidationError, match="CDGRS_INTERNAL_KEY"):
        ServiceSettings(listen="0.0.0.0:50051")


def test_tls_covers_every_hop(start_cluster, tool, tmp_path):
    tool("redis-server")  # The packaged server is built without TLS.
    authority = trustme.CA()
    leaf = authority.issue_cert("localhost", "127.0.0.1")
    env = {}
    pems = {
        "AUTHORITY": authority.cert_pem,
        "CERTIFICATE": leaf.cert_chain_pems[0],
        "KEY": leaf.private_key_pem,
    }
    for name, pem in pems.items():
        pem.write_to_path(tmp_path / name)
        env[f"CDGRS_TLS_{name}"] = str(tmp_path / name)
    cluster = start_cluster(env=env, replicas={"hotels": 2})

    with Client(cluster.address, tls_authority=tmp_path / "AUTHORITY") as client:
        client.rate("hotels", "bob", "inn", 5)
        client.rate("restaurants", "ann", "diner", 5)
        answer = client.recommend("hotels", ["ann"])
        refresh = client.refresh().refresh
    assert (refresh.generation, refresh.error) == (1, "")
    assert (answer.recommendations[0].item_id, answer.unreachable) == ("inn", [])

    context = ssl.create_default_context(cafile=tmp_path / "AUTHORITY")
    url = f"https://{cluster.http_address}/cdgrs.v1.AdminService/GetStatus"
    request = urllib.request.Request(url, b"{}", {"content-type": "application/json"})
    with urllib.request.urlopen(request, context=context) as reply:
        assert len(json.load(reply)["domains"]) == 2

    context.set_alpn_protocols(["h2"])
    for child in (child for replicas in cluster.processes.values() for child in replicas):
        plain = socket.create_connection(split_address(child.address), 30)
        with context.wrap_socket(plain, server_hostname="localhost") as secured:
            assert secured.version().startswith("TLS")
