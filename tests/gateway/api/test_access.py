import http.client
import json
import ssl
import subprocess
import sys
from contextlib import closing

import grpc
import pytest
import trustme

from tests.gateway.town import METHODS, fetch, path_of

KEYS = {"read": "key-r", "write": "key-w", "admin": "key-a"}
WRITES = ("Put", "Delete", "Hide", "Import", "Merge", "Change", "Send", "Withdraw")
ADMIN = ("Export", "Erase", "Backup", "Restore", "AbandonRestore", "Refresh")
MALFORMED = b"\xff"  # A call that gets past the key goes no further than this.


@pytest.fixture(scope="module")
def locked(start_module_cluster):
    env = {f"CDGRS_{scope.upper()}_KEYS": f"spare-{scope}, {key}" for scope, key in KEYS.items()}
    return start_module_cluster(["hotels"], env=env)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_every_method_refuses_a_missing_wrong_or_weak_key(locked, method):
    needed = 2 if method.name.startswith(ADMIN) else 1 if method.name.startswith(WRITES) else 0
    expected = dict.fromkeys(
        [None, "Bearer", "Bearer key-", "key-a", f"Bearer {locked.internal_key}"], "UNAUTHENTICATED"
    )
    for held, key in enumerate(KEYS.values()):
        expected[f"Bearer {key}"] = "INVALID_ARGUMENT" if held >= needed else "PERMISSION_DENIED"
    with grpc.insecure_channel(locked.address, [("grpc.enable_http_proxy", 0)]) as channel:
        for given, code in expected.items():
            headers = {"authorization": given} if given else {}
            with pytest.raises(grpc.RpcError) as caught:
                list(channel.unary_stream(path_of(method))(MALFORMED, metadata=list(headers.items())))
            assert caught.value.code().name == code
            reply = fetch(locked.http_address, path_of(method), MALFORMED, headers)
            assert json.loads(reply.data)["code"] == code.lower()


def test_with_keys_any_host_name_is_served_and_the_page_needs_no_key(locked):
    headers = {"Host": "cdgrs.example", "Authorization": "Bearer key-r"}
    assert fetch(locked.http_address, "/cdgrs.v1.AdminService/GetStatus", {}, headers).status == 200
    assert fetch(locked.http_address, "/healthz").status == 200


@pytest.mark.parametrize("setting", ["CDGRS_LISTEN", "CDGRS_HTTP_LISTEN"])
def test_listening_beyond_loopback_needs_a_key(setting, ports, redis_url):
    env = {
        "CDGRS_DOMAINS": json.dumps({"hotels": ports.reserve()}),
        "CDGRS_AGGREGATOR": ports.reserve(),
        "CDGRS_REDIS_URL": redis_url,
        "CDGRS_LISTEN": ports.reserve(),
        "CDGRS_INTERNAL_KEY": "internal",
        "CDGRS_ADMIN_KEYS": " , ",
        setting: ports.reserve().replace("127.0.0.1", "0.0.0.0"),
    }
    ended = subprocess.run(
        [sys.executable, "-m", "cdgrs_gateway"], env=env, capture_output=True, text=True, timeout=60
    )
    assert ended.returncode
    assert "needs a key" in ended.stderr


def test_the_http_port_uses_the_certificate(start_cluster, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    authority.issue_cert("localhost", "127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        tmp_path / "own.pem"
    )
    files = {"CERTIFICATE": "own.pem", "KEY": "own.pem", "AUTHORITY": "authority.pem"}
    cluster = start_cluster(
        ["hotels"], env={f"CDGRS_TLS_{name}": str(tmp_path / file) for name, file in files.items()}
    )
    context = ssl.create_default_context(cafile=tmp_path / "authority.pem")
    with closing(http.client.HTTPSConnection(cluster.http_address, context=context)) as connection:
        headers = {"Content-Type": "application/json", "Origin": f"https://{cluster.http_address}"}
        connection.request("POST", "/cdgrs.v1.AdminService/GetStatus", "{}", headers)
        assert json.load(connection.getresponse())["unreachable"] == []
