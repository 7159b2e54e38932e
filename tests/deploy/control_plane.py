"""An API server, a controller manager and etcd on loopback. Without nodes, pods are made but never run."""

import json
import os
import secrets
import signal
import subprocess
from contextlib import contextmanager

import trustme

from cdgrs_cli.cluster.child import Child
from cdgrs_cli.cluster.supervisor import Supervisor
from tests.waiting import eventually

PATIENCE = 240
_CONTROLLERS = "deployment,replicaset,statefulset,serviceaccount,horizontalpodautoscaling,disruption"


@contextmanager
def control_plane(folder, ports, tool):
    """Yield a function that runs kubectl against it, and returns the finished process."""
    store, peer, api = ports.reserve(), ports.reserve(), ports.reserve()
    host, _, port = api.rpartition(":")
    _write_credentials(folder, host, api)
    flags = {
        "etcd": {
            "data-dir": folder / "etcd",
            "listen-client-urls": f"http://{store}",
            "advertise-client-urls": f"http://{store}",
            "listen-peer-urls": f"http://{peer}",
            "initial-advertise-peer-urls": f"http://{peer}",
            "initial-cluster": f"default=http://{peer}",
        },
        "kube-apiserver": {
            "etcd-servers": f"http://{store}",
            "bind-address": host,
            "advertise-address": host,
            "endpoint-reconciler-type": "none",  # Any other refuses a loopback address.
            "secure-port": port,
            "tls-cert-file": folder / "server.pem",
            "tls-private-key-file": folder / "key.pem",
            "token-auth-file": folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": f"https://{api}",
            "service-account-key-file": folder / "key.pem",
            "service-account-signing-key-file": folder / "key.pem",
            "service-cluster-ip-range": "10.0.0.0/24",  # Numbers for Services. Nothing routes them.
        },
        "kube-controller-manager": {
            "kubeconfig": folder / "kubeconfig",
            "controllers": _CONTROLLERS,
            "secure-port": 0,
            "leader-elect": "false",
            "horizontal-pod-autoscaler-sync-period": "3s",
        },
    }
    etcd, server, manager = (
        Child(name, [tool(name), *(f"--{k}={v}" for k, v in own.items())], os.environ, folder / f"{name}.log")
        for name, own in flags.items()
    )

    def kubectl(*arguments):
        own = [f"--kubeconfig={folder / 'kubeconfig'}", f"--cache-dir={folder / 'cache'}"]
        return subprocess.run([tool("kubectl"), *own, *arguments], capture_output=True, text=True)

    with Supervisor() as supervisor:
        supervisor.add([etcd, server, manager])
        etcd.start(wait=False)
        server.start(wait=False)
        eventually(lambda: kubectl("get", "--raw", "/readyz").stdout == "ok", PATIENCE)
        manager.start(wait=False)
        try:
            yield kubectl
        finally:
            for child in (manager, server, etcd):
                child.stop(signal.SIGKILL)


def _write_credentials(folder, host, address):
    authority, token = trustme.CA(), secrets.token_hex(16)
    certificate = authority.issue_cert(host)
    authority.cert_pem.write_to_path(folder / "authority.pem")
    certificate.cert_chain_pems[0].write_to_path(folder / "server.pem")
    certificate.private_key_pem.write_to_path(folder / "key.pem")
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    cluster = {"server": f"https://{address}", "certificate-authority": str(folder / "authority.pem")}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "current-context": "test",
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
