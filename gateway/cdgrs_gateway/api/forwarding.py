"""Calls that pass through to the service that owns their data."""

import secrets
from collections.abc import Callable
from typing import Any, TypeVar

from google.protobuf.descriptor import MethodDescriptor

from cdgrs_gateway.backends import Backends

Request = TypeVar("Request", bound=Any)


def forwarder(method: MethodDescriptor, backends: Backends) -> Callable[[Any], Any]:
    """Return a method that calls its namesake on the aggregator, or else on the request's domain."""
    name = method.name
    is_write = "request_id" in method.input_type.fields_by_name

    def forward(request: Any) -> Any:
        backend = (
            backends.aggregator if name in backends.aggregator.methods else backends.domains[request.domain]
        )
        send = backend.stream if method.server_streaming else backend.call
        return send(name, with_request_id(request) if is_write else request)

    return forward


def with_request_id(request: Request) -> Request:
    """Give a write an id if it has none, so that gRPC may send it again to another replica."""
    request.request_id = request.request_id or secrets.token_hex(12)
    return request
