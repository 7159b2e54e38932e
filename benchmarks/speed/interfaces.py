"""The time of each feature through gRPC, HTTP, the Python client and the CLI."""

import copy
import http.client
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from statistics import median
from typing import Any, NamedTuple

import grpc
from google.protobuf.json_format import MessageToJson

from benchmarks.sections import Rows
from benchmarks.speed import load
from benchmarks.speed.features import DOMAIN, Features
from benchmarks.speed.loaded import with_city
from benchmarks.speed.processes import seconds_of
from cdgrs.client.stubs import Stubs
from cdgrs_cli.city import generate_city

_MOST_CALLS = 25


class _Request(NamedTuple):
    kind: str
    path: str
    message: Any


class _Recorder:
    """A channel whose calls return their request instead of sending it."""

    def __getattr__(self, kind: str) -> Callable[..., Any]:
        return lambda path, **_: lambda message, **_: _Request(kind, path, message)


def measure(options: Namespace) -> Rows:
    """Yield medians of single calls on the demo's city. The CLI runs once, Python's start included."""
    city = generate_city()
    groups = load.Groups(city.people.ids.tolist(), [DOMAIN])
    with (
        with_city(city) as ours,
        load.channel_to(ours.cluster.address) as channel,
        closing(http.client.HTTPConnection(ours.cluster.http_address)) as connection,
    ):
        groups.introduce(channel.unary_unary(load.RECOMMEND))
        recorder = copy.copy(ours.client)
        recorder.stubs = Stubs(_Recorder())

        def timed(send: Callable[[Any], object], make: Callable[[], Any]) -> float:
            return median(load.latencies(send, (make() for _ in range(_MOST_CALLS)), options.seconds / 15))

        for feature in (each for each in Features(ours, city, groups.pool) if options.features in each.name):

            def encoded(
                encode: Callable[[Any], Any], call: Callable[[Any], _Request] = feature.call
            ) -> _Request:
                request = call(recorder)
                return request._replace(message=encode(request.message))

            yield (
                feature.name,
                {
                    "grpc_ms": timed(
                        partial(_by_grpc, channel), partial(encoded, lambda m: m.SerializeToString())
                    ),
                    "http_ms": timed(
                        partial(_by_http, connection), partial(encoded, partial(MessageToJson, indent=None))
                    ),
                    "client_ms": timed(
                        lambda client, call=feature.call: _read(call(client)), lambda: ours.client
                    ),
                    "cli_ms": 1000 * seconds_of(ours.cdgrs, *feature.command),
                },
            )


def _read(reply: object) -> object:
    return list(reply) if isinstance(reply, Iterator) else reply


def _by_grpc(channel: grpc.Channel, request: _Request) -> None:
    _read(getattr(channel, request.kind)(request.path)(request.message))


def _by_http(connection: http.client.HTTPConnection, request: _Request) -> None:
    connection.request("POST", request.path, request.message.encode(), {"Content-Type": "application/json"})
    reply = connection.getresponse()
    body = reply.read()
    if reply.status != 200:
        raise RuntimeError(f"{request.path}: {body[:500]!r}")
