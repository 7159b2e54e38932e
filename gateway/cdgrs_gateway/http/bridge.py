"""A gRPC method as an HTTP handler. A stream, in either direction, is JSON Lines."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from aiohttp import web
from aiohttp.http_exceptions import HttpProcessingError, LineTooLong
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from grpc import StatusCode

from cdgrs import limits
from cdgrs.errors import CdgrsError, invalid
from cdgrs.runtime.door import Door
from cdgrs.runtime.pacing import by_size

JSON, JSON_LINES = "application/json", "application/jsonl"
_TAKEN_TYPES = (JSON, JSON_LINES, "application/x-ndjson")  # No form and no simple cross-site call has one.
_READ_SECONDS = 60

STATUSES = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.FAILED_PRECONDITION: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.UNIMPLEMENTED: 404,
    StatusCode.ABORTED: 409,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.CANCELLED: 499,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}
OTHER_STATUS = 500


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def method_handler(
    method: MethodDescriptor, answer: Callable[[Any], Any], door: Door
) -> Callable[[web.Request], Awaitable[web.StreamResponse]]:
    """Return the handler of one method. It goes through the same door as gRPC."""
    request_class = GetMessageClass(method.input_type)

    async def read_each(request: web.Request) -> AsyncIterator[Message]:
        while line := await _receive(request.content.readline(max_line_length=limits.MESSAGE_BYTES)):
            if line.strip():
                yield await _parse(line, request_class())

    async def handle(request: web.Request) -> web.StreamResponse:
        stream = web.StreamResponse(headers={"Content-Type": JSON_LINES}) if method.server_streaming else None
        try:
            async with door.entering(method.full_name, request.headers):
                if request.content_type not in _TAKEN_TYPES:
                    raise invalid("Content-Type", f"must be {JSON}")
                if method.client_streaming:
                    reply = answer(read_each(request))
                else:
                    reply = answer(await _parse(await _receive(request.read()) or b"{}", request_class()))
                if stream is None:
                    return web.Response(body=await _encode(await reply), content_type=JSON)
                async for part in reply:
                    await _send(request, stream, await _encode(part))
                return stream
        except CdgrsError as error:
            if stream is None or not stream.prepared:
                return refusal(error)
            with suppress(CdgrsError):
                await _send(request, stream, json.dumps({"error": _described(error)}).encode())
            return stream

    return handle


def refusal(error: CdgrsError, status: int | None = None) -> web.Response:
    return web.json_response(_described(error), status=status or STATUSES.get(error.code, OTHER_STATUS))


def _described(error: CdgrsError) -> dict[str, str]:
    return {"code": error.code.name.lower(), "message": error.short_message}


async def _receive(reading: Awaitable[bytes]) -> bytes:
    try:
        async with asyncio.timeout(_READ_SECONDS):
            return await reading
    except (web.HTTPRequestEntityTooLarge, LineTooLong):
        raise invalid("request", f"is more than the limit of {limits.MESSAGE_BYTES} bytes") from None
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise invalid("request", "the body did not arrive whole") from None


async def _send(request: web.Request, stream: web.StreamResponse, line: bytes) -> None:
    try:
        await stream.prepare(request)
        await stream.write(line + b"\n")
    except ConnectionError:
        raise CdgrsError(StatusCode.CANCELLED, "the caller went away") from None


async def _parse(body: bytes, message: Message) -> Message:
    try:
        return await by_size(len(body), lambda: json_format.Parse(body.decode("utf-8-sig"), message))
    except (json_format.ParseError, UnicodeError) as error:
        raise invalid("request", " ".join(str(error).split())) from None


async def _encode(message: Message) -> bytes:
    def encode() -> bytes:
        return json.dumps(
            json_format.MessageToDict(message, always_print_fields_with_no_presence=True)
        ).encode()

    return await by_size(message.ByteSize(), encode)
