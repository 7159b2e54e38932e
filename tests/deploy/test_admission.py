"""Each overlay, applied strictly to a real control plane under the `restricted` Pod Security Standard."""

import json
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from cdgrs_cli.cluster.ports import Ports
from tests.deploy.control_plane import PATIENCE, control_plane
from tests.waiting import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
DOMAINS = ["restaurants", "hotels", "attractions", "shopping"]
SERVING = [*DOMAINS, "aggregator", "gateway"]
NAME, COMPONENT = "app.kubernetes.io/name", "app.kubernetes.io/component"
RESTRICTED = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory, tool):
    with closing(Ports()) as ports, control_plane(tmp_path_factory.mktemp("kube"), ports, tool) as kubectl:
        yield kubectl


def restricted_namespace(kubectl, name):
    """Make one, and return a kubectl for it."""
    for command in (["create", "namespace", name], ["label", "namespace", name, *RESTRICTED]):
        done = kubectl(*command)
        assert done.returncode == 0, done.stderr
    eventually(lambda: kubectl("-n", name, "get", "serviceaccount", "default").returncode == 0, PATIENCE)
    return lambda *arguments: kubectl("-n", name, *arguments)


def listed(kubectl, kind):
    return json.loads(kubectl("get", kind, "--output=json").stdout or '{"items": []}')["items"]


@pytest.mark.parametrize("overlay", ["bundled-redis", "outside-redis", "tls"])
def test_every_pod_is_admitted_and_only_those_that_serve_are_autoscaled(kubectl, overlay):
    kubectl = restricted_namespace(kubectl, overlay)
    applied = kubectl("apply", "--validate=strict", "--warnings-as-errors", "-k", DEPLOY / overlay)
    assert applied.returncode == 0, applied.stderr

    # A Deployment starts with one pod. The second is its autoscaler's doing.
    expected = {("cdgrs", name): 2 for name in SERVING} | {("cdgrs-trainer", name): 1 for name in DOMAINS}
    if overlay != "outside-redis":
        expected["cdgrs-redis", None] = 1

    def pods():
        labels = (pod["metadata"]["labels"] for pod in listed(kubectl, "pods"))
        return Counter((each[NAME], each.get(COMPONENT)) for each in labels)

    def budgets():
        return [each["status"]["expectedPods"] for each in listed(kubectl, "poddisruptionbudgets")]

    eventually(lambda: pods() == expected, PATIENCE)
    eventually(lambda: budgets() == [2] * len(SERVING), PATIENCE)


def test_the_policy_is_in_force(kubectl):
    refused = restricted_namespace(kubectl, "control")("run", "unconfined", "--image=cdgrs")
    assert refused.returncode and 'violates PodSecurity "restricted' in refused.stderr
