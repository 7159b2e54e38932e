"""gRPC handlers, made from the contract's descriptors.

A servicer is a plain object with a method for each RPC, under the RPC's name. It takes the request,
or an async iterator of them, and returns the response or yields them. It refuses with CdgrsError.
"""

import time
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from cdgrs.errors import CdgrsError, invalid
from cdgrs.runtime.door import Door
from cdgrs.runtime.failures import OWN_WORDS

_SLOW_FAILURE_SECONDS = 2
_DO_NOT_RETRY = ("grpc-retry-pushback-ms", "-1")

_HANDLER_KINDS: dict[tuple[bool, bool], Callable[..., Any]] = {
    (False, False): grpc.unary_unary_rpc_method_handler,
    (False, True): grpc.unary_stream_rpc_method_handler,
    (True, False): grpc.stream_unary_rpc_method_handler,
    (True, True): grpc.stream_stream_rpc_method_handler,
}


def service_handler(
    service: ServiceDescriptor, servicer: object, door: Door, max_bytes: int
) -> grpc.GenericRpcHandler:
    """Return the handler of every method of a service."""
    handlers = {
        m.name: _method_handler(m, getattr(servicer, m.name), door, max_bytes) for m in service.methods
    }
    return grpc.method_handlers_generic_handler(service.full_name, handlers)


def _method_handler(
    method: MethodDescriptor, answer: Callable[[Any], Any], door: Door, max_bytes: int
) -> Any:
    name, request_class = method.full_name, GetMessageClass(method.input_type)

    def parse(data: bytes) -> Message:
        if len(data) > max_bytes:
            raise invalid("request", f"{len(data)} bytes is more than the limit of {max_bytes}")
        try:
            return request_class.FromString(data)
        except DecodeError:
            raise invalid("request", f"not a valid {method.input_type.full_name}") from None

    async def parse_each(stream: AsyncIterator[bytes]) -> AsyncIterator[Message]:
        async for data in stream:
            yield parse(data)

    read: Callable[[Any], Any] = parse_each if method.client_streaming else parse

    async def respond(data: Any, context: Any) -> Any:
        started = time.monotonic()
        try:
            async with door.entering(name, dict(context.invocation_metadata()), context.time_remaining):
                return await answer(read(data))
        except CdgrsError as error:
            await _refuse(context, error, started)

    async def respond_in_parts(data: Any, context: Any) -> AsyncIterator[Message]:
        started = time.monotonic()
        try:
            async with door.entering(name, dict(context.invocation_metadata()), context.time_remaining):
                async for response in answer(read(data)):
                    yield response
        except CdgrsError as error:
            await _refuse(context, error, started)

    return _HANDLER_KINDS[method.client_streaming, method.server_streaming](
        respond_in_parts if method.server_streaming else respond,
        response_serializer=GetMessageClass(method.output_type).SerializeToString,
    )


async def _refuse(context: Any, error: CdgrsError, started: float) -> None:
    """End a call. gRPC is told not to repeat a slow failure, since each hop would triple the wait."""
    slow = time.monotonic() - started > _SLOW_FAILURE_SECONDS
    await context.abort(error.code, error.short_message, (OWN_WORDS, _DO_NOT_RETRY) if slow else (OWN_WORDS,))
