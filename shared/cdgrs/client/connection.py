"""A channel to the gateways, whose calls carry the key and a deadline and raise CdgrsError."""

import os
import socket
from collections.abc import AsyncIterator, Callable, Generator
from contextlib import aclosing, closing
from pathlib import Path
from typing import Any, NamedTuple

import grpc

from cdgrs.channels import PATIENT_MS, channel_options
from cdgrs.errors import CdgrsError, invalid, unavailable
from cdgrs.names import split_address

DEFAULT_ADDRESS = "127.0.0.1:50051"
SYSTEM_AUTHORITIES = "system"

# A busy gateway is worth waiting for when it is the only one.
_SILENCE_ALONE_MS = 5000
_SILENCE_AMONG_SEVERAL_MS = 500
_UPLOAD_BYTES = 16 * 2**10  # At 1 Mbit/s, a ping waits an eighth of a second behind this.


Calls = Generator[Any, Any, Any]
"""Several calls, written once for both clients: it yields what a stub returns, and is sent the reply."""

StreamEnd = Callable[[int, CdgrsError | None], None]
"""Told how many replies a stream had, and its failure if any. It raises what the reader should see."""


class Channels(NamedTuple):
    """A ping waits behind what is being sent, so uploads have a connection that is slow to give up."""

    quick: Any
    patient: Any


class Connection:
    """Stands in for a blocking gRPC channel under the generated stubs."""

    _grpc: Any = grpc

    def __init__(
        self, address: str | None, key: str | None, tls_authority: str | Path | None, timeout: float | None
    ) -> None:
        self.address = address or os.environ.get("CDGRS_ADDRESS") or DEFAULT_ADDRESS
        key = os.environ.get("CDGRS_KEY") if key is None else key
        if key and not (key.isascii() and key.isprintable()):
            raise invalid("key", "must be printable ASCII")
        self._metadata = (("authorization", f"Bearer {key}"),) if key else ()
        self._timeout = timeout
        self.channels = self._open(
            os.environ.get("CDGRS_TLS_AUTHORITY") if tls_authority is None else tls_authority
        )

    def _open(self, authority: str | Path | None) -> Channels:
        target, options = _target(self.address)

        def channel(silence_ms: int, answer_ms: int) -> Any:
            settings = [*channel_options(silence_ms, answer_ms), *options]
            if not authority:
                return self._grpc.insecure_channel(target, settings)
            roots = None if authority == SYSTEM_AUTHORITIES else Path(authority).read_bytes()
            return self._grpc.secure_channel(target, grpc.ssl_channel_credentials(roots), settings)

        patient = channel(PATIENT_MS, PATIENT_MS)
        if "," in self.address:
            return Channels(channel(_SILENCE_AMONG_SEVERAL_MS, _SILENCE_AMONG_SEVERAL_MS), patient)
        return Channels(channel(_SILENCE_ALONE_MS, PATIENT_MS), patient)

    def __getattr__(self, kind: str) -> Callable[..., Any]:
        """Stand in for `unary_unary` and its kin. Only a unary call has a deadline by default."""
        deadline = self._timeout if kind == "unary_unary" else None
        finish = self._stream if kind.endswith("stream") else self._answer

        def method(*args: Any, **kwargs: Any) -> Callable[..., Any]:
            quick, patient = (getattr(channel, kind)(*args, **kwargs) for channel in self.channels)

            def call(request: Any, timeout: float | None = deadline, metadata: Any = (), **rest: Any) -> Any:
                send = patient if kind.startswith("stream") or request.ByteSize() > _UPLOAD_BYTES else quick
                return finish(send, request, timeout=timeout, metadata=(*self._metadata, *metadata), **rest)

            return call

        return method

    def complete(self, calls: Calls) -> Any:
        """Make the calls in turn, and return their outcome."""
        try:
            reply = next(calls)
            while True:
                reply = calls.send(reply)
        except StopIteration as end:
            return end.value

    def watch(self, replies: Any, end: StreamEnd) -> Any:
        """Pass a stream's replies on, and leave its ending to `end`."""
        count, failure = 0, None
        try:
            with closing(replies):
                for reply in replies:
                    count += 1
                    yield reply
        except CdgrsError as error:
            failure = error
        end(count, failure)

    def _answer(self, send: Any, request: Any, **options: Any) -> Any:
        try:
            return send(request, **options)
        except grpc.RpcError as error:
            raise _refusal(error) from None

    def _stream(self, send: Any, request: Any, **options: Any) -> Any:
        call = send(request, **options)
        try:
            yield from call
        except grpc.RpcError as error:
            raise _refusal(error) from None
        finally:
            call.cancel()


class AsyncConnection(Connection):
    """Stands in for an asyncio gRPC channel under the generated stubs."""

    _grpc = grpc.aio

    async def complete(self, calls: Calls) -> Any:
        try:
            call = next(calls)
            while True:
                try:
                    reply = await call
                except CdgrsError as error:
                    call = calls.throw(error)
                else:
                    call = calls.send(reply)
        except StopIteration as end:
            return end.value

    async def watch(self, replies: Any, end: StreamEnd) -> AsyncIterator[Any]:
        count, failure = 0, None
        try:
            async with aclosing(replies):
                async for reply in replies:
                    count += 1
                    yield reply
        except CdgrsError as error:
            failure = error
        end(count, failure)

    async def _answer(self, send: Any, request: Any, **options: Any) -> Any:
        try:
            return await send(request, **options)
        except grpc.RpcError as error:
            raise _refusal(error) from None

    async def _stream(self, send: Any, request: Any, **options: Any) -> AsyncIterator[Any]:
        call = send(request, **options)
        try:
            async for response in call:
                yield response
        except grpc.RpcError as error:
            raise _refusal(error) from None
        finally:
            call.cancel()


def _refusal(error: grpc.RpcError) -> CdgrsError:
    return CdgrsError(error.code(), error.details() or error.code().name)


def _target(address: str) -> tuple[str, list[tuple[str, str | int]]]:
    """Return the gRPC target and options for `host:port`, or for several that are joined by commas."""
    if "," not in address:
        return address, []
    try:
        gateways = [split_address(part.strip()) for part in address.removeprefix("ipv4:").split(",")]
        # gRPC takes a list of addresses only as numbers.
        target = "ipv4:" + ",".join(f"{socket.gethostbyname(host)}:{port}" for host, port in gateways)
    except ValueError as error:
        raise invalid("address", str(error)) from None
    except OSError as error:
        raise unavailable(f"cannot resolve {address}: {error}") from None
    certificate_name = ("grpc.default_authority", gateways[0][0])
    return target, [certificate_name]
