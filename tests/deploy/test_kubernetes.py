"""The manifests, built by kubectl and checked against Kubernetes's schemas."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
DOMAINS = ["restaurants", "hotels", "attractions", "shopping"]


@pytest.fixture(scope="module", params=["bundled-redis", "outside-redis", "tls"])
def built(request, tool, tmp_path_factory):
    file = tmp_path_factory.mktemp("deploy") / f"{request.param}.yaml"
    file.write_bytes(subprocess.check_output([tool("kubectl"), "kustomize", ROOT / "deploy" / request.param]))
    return file


@pytest.fixture(scope="module")
def objects(built):
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(built.read_text())}


def test_every_object_fits_its_schema(built, objects):
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", built]
    assert subprocess.check_output(command, text=True).count("passed for resource") == len(objects)


@pytest.mark.parametrize("service", [*DOMAINS, "aggregator", "gateway"])
def test_each_service_scales_by_itself(objects, service):
    name = f"cdgrs-{service}"
    pod = objects["Deployment", name]["spec"]["template"]
    labels = pod["metadata"]["labels"]
    assert labels["app.kubernetes.io/component"] == service
    assert objects["Service", name]["spec"]["selector"] == labels
    assert (objects["Service", name]["spec"].get("clusterIP") == "None") == (service != "gateway")
    assert objects["PodDisruptionBudget", name]["spec"]["selector"]["matchLabels"] == labels
    assert objects["HorizontalPodAutoscaler", name]["spec"]["scaleTargetRef"]["name"] == name
    assert pod["spec"]["containers"][0]["args"][-1] == f"cdgrs_{'domain' if service in DOMAINS else service}"


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_trainer_has_its_domains_settings_and_its_own_limits(objects, domain):
    name = f"cdgrs-trainer-{domain}"
    serving, training = (
        objects["Deployment", each]["spec"]["template"] for each in (f"cdgrs-{domain}", name)
    )
    (replica,), (trainer,) = serving["spec"]["containers"], training["spec"]["containers"]
    assert trainer["args"][-1] == "cdgrs_domain.training"
    assert all(
        trainer[part] == replica[part] for part in ("env", "envFrom", "volumeMounts", "readinessProbe")
    )
    assert trainer["resources"]["limits"].keys() == {"cpu", "memory"}
    assert training["metadata"]["labels"]["app.kubernetes.io/component"] == domain
    assert objects["Service", name]["spec"]["selector"] == training["metadata"]["labels"]
    assert {kind for kind, each in objects if each == name} == {"Deployment", "Service"}
    settings = objects["ConfigMap", trainer["envFrom"][0]["configMapRef"]["name"]]["data"]
    assert json.loads(settings["CDGRS_TRAINERS"])[domain] == f"dns:///{name}:50051"


def test_services_are_found_by_the_names_in_the_settings(objects):
    container = objects["Deployment", "cdgrs-gateway"]["spec"]["template"]["spec"]["containers"][0]
    settings = objects["ConfigMap", container["envFrom"][0]["configMapRef"]["name"]]["data"]
    targets = json.loads(settings["CDGRS_DOMAINS"]) | {"aggregator": settings["CDGRS_AGGREGATOR"]}
    assert targets == {name: f"dns:///cdgrs-{name}:50051" for name in [*DOMAINS, "aggregator"]}
    probe = container["readinessProbe"]
    assert probe.keys() & {"grpc", "tcpSocket"} == {"tcpSocket" if "CDGRS_TLS_KEY" in settings else "grpc"}


def test_every_pod_is_unprivileged_and_behind_a_network_policy(objects):
    policies = [each["spec"] for (kind, _), each in objects.items() if kind == "NetworkPolicy"]
    for pod in (each["spec"]["template"] for each in objects.values() if "template" in each.get("spec", {})):
        assert pod["spec"]["securityContext"]["runAsNonRoot"]
        assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"]
        labels = pod["metadata"]["labels"].items()
        assert any(policy["podSelector"]["matchLabels"].items() <= labels for policy in policies)
