"""Generated bad requests: a sound request of each method, with some fields or bytes spoilt."""

import json
import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass

from cdgrs.client import Client
from tests.gateway.town import HANG_SECONDS, METHODS, PEOPLE, fetch, ids, path_of, populate

REQUESTS = 10_000
SLOW = {"Refresh": 4, "EraseUser": 12, "Backup": 20}  # One that is still sound starts real work.
ALLOWED = {"OK", "INVALID_ARGUMENT", "NOT_FOUND", "FAILED_PRECONDITION"}

TEXTS = [
    "",
    " ",
    "\0",
    "a\nb",
    "x" * 257,
    "é" * 5000,
    "\u202e",
    "😀",
    "%s{}",
    "../..",
    "*",
    "-1",
    "AAAA",
    "=",
    "place-59",
]
TEXTS += [
    "9999-12-31T23:59-23:59",
    "Feb 30 25:61",
    "Mo[5] +999 days 00:00-48:00",
    "redis",
    "hotels",
    PEOPLE[0],
]
NUMBERS = [0, -0.0, -1, 0.5, 1, 90, 181, 1e-320, 1e15, 1e308, -1e308, math.nan, math.inf, -math.inf]
INTEGERS = [0, -1, 1, 2, 3, 99, 1000, 1001, 2**31 - 1, -(2**31)]
JSON_VALUES = [
    None,
    True,
    [],
    {},
    [[]],
    [None],
    {"": None},
    "\ud800",
    "NaN",
    10**400,
    1.5,
    "x",
    {"x": {"y": 1}},
]
SOUND = {
    "domain": "restaurants",
    "page_token": "",
    "request_id": "",
    "open_at": "Friday 23:30",
    "hours": "Mo-Fr 18:00-02:00",
    "time_zone": "Asia/Kolkata",
    "group_id": "friends",
    "threshold": 0.1,
    "birth_year": 1990,
    "min_price": 0,
    "max_price": 40,
    "remove_ids": "leaver",
    "update_fields": "name",
}


def sound_value(rng, field, known):
    if field.name in known:
        return known[field.name]
    if field.enum_type:
        return rng.choice(field.enum_type.values[1:]).number
    if field.type == field.TYPE_STRING:
        return f"place-{rng.randrange(60)}" if "item" in field.name else rng.choice(PEOPLE)
    return {field.TYPE_BOOL: rng.random() < 0.3, field.TYPE_BYTES: b"x"}.get(field.type, 3)


def fill(rng, message, known):
    """Make a request that is sound, or nearly so."""
    for field in message.DESCRIPTOR.fields:
        value = getattr(message, field.name)
        if field.name == "member_weights":
            value[message.member_ids[0]] = 2
        elif field.name == "domains":
            fill(rng, value["hotels"], known)
        elif field.name == "attributes":
            value["smoker"] = "no"
        elif field.name.endswith("_tags") or field.name == "shortlist_item_ids":
            value.extend([sound_value(rng, field, known)] * (rng.random() < 0.1))
        elif field.message_type:
            for part in [value.add(), value.add()] if field.is_repeated else [value]:
                fill(rng, part, known)
        elif field.is_repeated:
            value.extend(sound_value(rng, field, known) for _ in range(2))
        elif field.name != "group_id" or message.DESCRIPTOR.name not in ("RecommendRequest", "Visit"):
            setattr(message, field.name, sound_value(rng, field, known))


def odd_value(rng, field):
    values = {
        field.TYPE_STRING: TEXTS,
        field.TYPE_DOUBLE: NUMBERS,
        field.TYPE_BOOL: [True],
        field.TYPE_BYTES: [b""],
    }
    return rng.choice(
        values.get(field.type, INTEGERS + [2**63 - 1, -(2**63)] * (field.type == field.TYPE_INT64))
    )


def spoil(rng, message):
    if not message.DESCRIPTOR.fields:
        return
    field = rng.choice(message.DESCRIPTOR.fields)
    value = getattr(message, field.name)
    if rng.random() < 0.15:
        message.ClearField(field.name)
    elif field.message_type and field.message_type.GetOptions().map_entry:
        key, kind = rng.choice([*value, rng.choice(TEXTS)]), field.message_type.fields_by_name["value"]
        if kind.message_type:
            spoil(rng, value[key])
        else:
            value[key] = odd_value(rng, kind)
    elif field.message_type:
        spoil(rng, rng.choice(value or [value.add()]) if field.is_repeated else value)
    elif field.is_repeated:
        value[:] = [*value[1:], *[odd_value(rng, field)] * rng.choice([1, 1, 1, 2, 201])]
    else:
        setattr(message, field.name, odd_value(rng, field))


def spoil_bytes(rng, data):
    at = rng.randint(0, len(data))
    return rng.choice(
        [data[:at], data[:at] + rng.randbytes(2) + data[at + 1 :], rng.randbytes(9), b"[" * 5000]
    )


def spoil_json(rng, node):
    if isinstance(node, dict) and node and rng.random() < 0.9:
        key = rng.choice([*node, *node, "misspelt"])
        return {**node, key: spoil_json(rng, node.get(key))}
    if isinstance(node, list) and node and rng.random() < 0.7:
        return [spoil_json(rng, node[0]), *node[1:]]
    return rng.choice(JSON_VALUES)


def generate(rng, method, by_http, known):
    message = GetMessageClass(method.input_type)()
    fill(rng, message, known | ({"item_id": known["answered"]} if method.name == "SendFeedback" else {}))
    way = rng.random()
    for _ in range(rng.randint(1, 2) if way < 0.7 else 0):
        spoil(rng, message)
    if not by_http:
        return message.SerializeToString() if way < 0.7 else spoil_bytes(rng, message.SerializeToString())
    try:
        node = json_format.MessageToDict(message)
    except (ValueError, json_format.Error):  # JSON cannot spell every timestamp.
        node = {}
    data = json.dumps(spoil_json(rng, node) if 0.7 <= way < 0.9 else node).encode()
    return data if way < 0.9 else spoil_bytes(rng, data)


def test_no_bad_request_gives_an_internal_error_a_hang_or_a_crash(start_cluster):
    cluster, rng = start_cluster(), random.Random(0)
    pids = [child.pid for children in cluster.processes.values() for child in children]
    with Client(cluster.address) as client:
        populate(client)
        client.put_group("friends", PEOPLE[:3])
        answer = client.recommend("restaurants", PEOPLE, visited="keep")
    known = SOUND | {"answer_id": answer.answer_id, "answered": ids(answer)[0]}
    slow = [method for method in METHODS for _ in range(SLOW.get(method.name, 0))]
    quick = [method for method in METHODS if method.name not in SLOW]
    methods = [quick[n // 2 % len(quick)] for n in range(REQUESTS - len(slow))] + slow
    calls = [(method, n % 2, generate(rng, method, n % 2, known)) for n, method in enumerate(methods)]

    with grpc.insecure_channel(cluster.address, [("grpc.enable_http_proxy", 0)]) as channel:

        def send(call):
            method, by_http, data = call
            if by_http:
                response = fetch(cluster.http_address, path_of(method), data)
                last = json.loads(response.data.splitlines()[-1] if response.data else "{}")
                return last.get("error", last).get("code", "ok").upper()
            try:
                list(channel.unary_stream(path_of(method))(data, timeout=HANG_SECONDS))
            except grpc.RpcError as error:
                return error.code().name
            return "OK"

        with ThreadPoolExecutor(4) as pool:
            codes = list(pool.map(send, calls[: -len(slow)]))
        codes += map(send, calls[-len(slow) :])

    faults = [
        (code, call[0].name, call[2][:400])
        for code, call in zip(codes, calls, strict=True)
        if code not in ALLOWED
    ]
    assert not faults, (Counter(fault[:2] for fault in faults), faults[:5], cluster.data_dir)
    assert REQUESTS / 2 < codes.count("INVALID_ARGUMENT") < REQUESTS * 0.95  # Some reach the services behind.
    assert pids == [child.pid for children in cluster.processes.values() for child in children]
    with Client(cluster.address) as client:
        assert not client.refresh().refresh.error
        scores = [each.score for each in client.recommend("restaurants", "newcomer").recommendations]
        assert scores and all(map(math.isfinite, scores))
