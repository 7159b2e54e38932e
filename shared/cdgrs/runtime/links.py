"""Calls from one service to another."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast
from urllib.parse import quote

import grpc

from cdgrs.channels import channel_options
from cdgrs.runtime import tracing
from cdgrs.runtime.door import CALLEE_HEADER
from cdgrs.runtime.failures import OWN_WORDS
from cdgrs.runtime.logs import REQUEST_ID_HEADER, request_id
from cdgrs.runtime.readiness import CAUGHT_UP
from cdgrs.runtime.settings import ServiceSettings

Stub = TypeVar("Stub")

DEADLINE_SECONDS = 30.0
_SILENCE_MS = 500
_RECONNECT_SECONDS = 0.1
_ON_ITS_WAY = (grpc.ChannelConnectivity.IDLE, grpc.ChannelConnectivity.CONNECTING)


class Link:
    """A channel to the replicas of one service.

    Its stubs send the service's name, the internal key, the request id and the trace with every call. A unary
    call has a deadline unless it passes its own `timeout`; a stream has none. A unary call goes to a
    replica that is caught up with its store, and only if there is none to any, where it waits.
    """

    def __init__(self, service: str, target: str, settings: ServiceSettings) -> None:
        self.channel = _open(target, settings)
        self._caught_up = _open(target, settings, CAUGHT_UP)
        self._metadata = [(CALLEE_HEADER, quote(service))]
        if key := settings.internal_key:
            self._metadata.append(("authorization", f"Bearer {key.get_secret_value()}"))

    def stub(self, stub_class: Callable[[grpc.aio.Channel], Stub]) -> Stub:
        """Return a generated stub that calls through this link."""
        return stub_class(cast(grpc.aio.Channel, self))

    @property
    def connected(self) -> bool:
        """Whether some replica can be reached. Asking starts a connection if there is none."""
        return _is_ready(self.channel)

    def unary_unary(self, *args: Any, **kwargs: Any) -> Callable[..., Any]:
        """Stand in for the channel's method of this name."""
        to_caught_up = self._caught_up.unary_unary(*args, **kwargs)
        to_any = self.channel.unary_unary(*args, **kwargs)

        async def call(request: Any, *, timeout: float | None = DEADLINE_SECONDS, **options: Any) -> Any:
            options |= {"timeout": timeout, "metadata": self._headers()}
            if await self._has_caught_up_replica():
                try:
                    return await to_caught_up(request, **options)
                except grpc.aio.AioRpcError as error:
                    # The last of them may have fallen behind just as the call was made.
                    if not (_found_no_replica(error) and await _gets_ready(self.channel)):
                        raise
            return await to_any(request, **options)

        # As with gRPC's own stubs, a call starts when it is made. Callers make several, then await each.
        return lambda request, **options: asyncio.create_task(call(request, **options))

    def __getattr__(self, kind: str) -> Callable[..., Any]:
        """Stand in for the channel's `unary_stream`, `stream_unary` and `stream_stream`."""
        make = getattr(self.channel, kind)

        def method(*args: Any, **kwargs: Any) -> Callable[..., Any]:
            send = make(*args, **kwargs)
            return lambda request=None, **options: send(request, metadata=self._headers(), **options)

        return method

    async def _has_caught_up_replica(self) -> bool:
        """Both channels must be connected, so that a stream also gets through once a unary call has."""
        channels = (self._caught_up, self.channel)
        for channel in [each for each in channels if not _is_ready(each)]:
            if not await _gets_ready(channel):
                return False
        return True

    def _headers(self) -> tuple[tuple[str, str], ...]:
        return (*self._metadata, (REQUEST_ID_HEADER, request_id.get()), *tracing.outgoing_headers().items())


def _open(target: str, settings: ServiceSettings, health_name: str = "") -> grpc.aio.Channel:
    options = channel_options(_SILENCE_MS, _SILENCE_MS, health_name)
    # By default a link's two channels share connections, and gRPC 1.86 can crash when both begin to
    # watch the health of a new one at the same moment.
    options.append(("grpc.use_local_subchannel_pool", 1))
    if settings.tls_certificate is None:
        return grpc.aio.insecure_channel(target, options)
    authority = settings.tls_authority.read_bytes() if settings.tls_authority else None
    if settings.tls_server_name:
        options.append(("grpc.ssl_target_name_override", settings.tls_server_name))
    return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(authority), options)


def _is_ready(channel: grpc.aio.Channel) -> bool:
    return channel.get_state(try_to_connect=True) == grpc.ChannelConnectivity.READY


async def _gets_ready(channel: grpc.aio.Channel) -> bool:
    """Wait a moment for a connection that is idle, or being renewed, as each is every 20 seconds."""
    with suppress(TimeoutError):
        async with asyncio.timeout(_RECONNECT_SECONDS):
            while (state := channel.get_state(try_to_connect=True)) in _ON_ITS_WAY:
                await channel.wait_for_state_change(state)
    return _is_ready(channel)


def _found_no_replica(error: grpc.aio.AioRpcError) -> bool:
    answered = OWN_WORDS in tuple(error.trailing_metadata() or ())
    return error.code() == grpc.StatusCode.UNAVAILABLE and not answered
