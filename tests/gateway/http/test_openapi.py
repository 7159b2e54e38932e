"""/openapi.json is valid, and the gateway does as it says."""

import json
import subprocess
import sys

import pytest
from openapi_spec_validator import validate

from cdgrs.client import Client
from tests.gateway.town import METHODS, PEOPLE, TAGS, fetch, path_of, populate

KEY = "a-key-for-the-description"
# The gateway also refuses values that fit the schema, and protobuf's JSON takes some that do not.
NOT_PROMISED = "positive_data_acceptance,negative_data_rejection"
# Random text is seldom a domain or a known id, so most calls would end at the first check.
KNOWN = {
    "domain": ["restaurants", "hotels"],
    "userId": PEOPLE[:4],
    "userIds": PEOPLE[:4],
    "memberIds": PEOPLE[:4],
    "itemId": ["place-1", "place-2"],
    "itemIds": ["place-1", "place-2"],
    "anyTags": TAGS,
}

# Schemathesis checks a stream only if it is taught to read one. Its last line may be an error.
HOOKS = """
import json, schemathesis

@schemathesis.deserializer("application/jsonl")
def last_line(context, response):
    lines = response.content.splitlines()
    return json.loads(lines[-1]) if lines else {"error": {"code": "unknown", "message": "an empty stream"}}
"""


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    cluster = start_module_cluster(env={"CDGRS_ADMIN_KEYS": KEY})
    with Client(cluster.address, key=KEY) as client:
        populate(client)
    return cluster.http_address


@pytest.fixture
def document(gateway):
    return json.loads(fetch(gateway, "/openapi.json").data)


def test_the_description_is_valid_and_has_every_method(document):
    validate(document)
    assert document["paths"].keys() >= set(map(path_of, METHODS))
    assert document["security"] == [{"key": []}]


def test_the_descriptions_are_the_comments_of_the_contract(document):
    schemas = document["components"]["schemas"]
    assert schemas["Position"]["properties"]["latitude"]["description"] == "From -90 to 90."
    fields = [field for schema in schemas.values() for field in schema.get("properties", {}).values()]
    operations = [path["post"] for path in document["paths"].values()]
    assert all(each["description"] for each in [*schemas.values(), *fields, *operations])


def test_a_method_is_not_fetched(gateway):
    response = fetch(gateway, path_of(METHODS[0]))
    assert (response.status, response.getheader("Allow")) == (405, "POST")


def narrow(document):
    """Refuse fields of replies that are not described, and make requests name what the cluster has."""
    for name, schema in document["components"]["schemas"].items():
        if "properties" in schema:
            schema["additionalProperties"] = False
        if name.endswith("Request"):
            known = sorted(schema["properties"].keys() & KNOWN.keys())
            for field in known:
                described = schema["properties"][field]
                described.get("items", described)["enum"] = KNOWN[field]
                if "items" in described:
                    described["minItems"] = 1
            if known:
                schema["required"] = known
    return document


def test_the_gateway_agrees_with_its_description(gateway, document, tmp_path):
    """A process of its own draws the same calls whatever other tests have imported."""
    (tmp_path / "openapi.json").write_text(json.dumps(narrow(document)))
    (tmp_path / "hooks.py").write_text(HOOKS)
    env = {"no_proxy": "127.0.0.1", "SCHEMATHESIS_HOOKS": "hooks"}
    options = {
        "url": f"http://{gateway}",
        "header": f"Authorization: Bearer {KEY}",
        "exclude-checks": NOT_PROMISED,
        "exclude-operation-id": "AdminService_Refresh",  # It has no input, and each call trains the models.
        "phases": "fuzzing",
        "max-examples": 4,
        "seed": 1,
        "generation-database": "none",
        "suppress-health-check": "all",
        "request-timeout": 300,
    }
    arguments = [f"--{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", *arguments]
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert f"Tested: {len(document['paths']) - 1}" in run.stdout
