"""Calls from one service to another."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import grpc

from cdgrs.channels import channel_options
from cdgrs.runtime import tracing
from cdgrs.runtime.logs import REQUEST_ID_HEADER, request_id
from cdgrs.runtime.settings import ServiceSettings

Stub = TypeVar("Stub")

DEADLINE_SECONDS = 30.0
_SILENCE_MS = 500


class Link:
    """A channel to the replicas of one service.

    Its stubs send the internal key, the request id and the trace with every call. A unary call has
    a deadline unless it passes its own `timeout`; a stream has none.
    """

    def __init__(self, target: str, settings: ServiceSettings) -> None:
        options = channel_options(_SILENCE_MS)
        if settings.tls_certificate is None:
            self.channel = grpc.aio.insecure_channel(target, options)
        else:
            authority = settings.tls_authority.read_bytes() if settings.tls_authority else None
            if settings.tls_server_name:
                options.append(("grpc.ssl_target_name_override", settings.tls_server_name))
            self.channel = grpc.aio.secure_channel(target, grpc.ssl_channel_credentials(authority), options)
        key = settings.internal_key
        self._metadata = (("authorization", f"Bearer {key.get_secret_value()}"),) if key else ()

    def stub(self, stub_class: Callable[[grpc.aio.Channel], Stub]) -> Stub:
        """Return a generated stub that calls through this link."""
        return stub_class(cast(grpc.aio.Channel, self))

    @property
    def connected(self) -> bool:
        """Whether some replica can be reached. Asking starts a connection if there is none."""
        return self.channel.get_state(try_to_connect=True) == grpc.ChannelConnectivity.READY

    def __getattr__(self, kind: str) -> Callable[..., Any]:
        """Stand in for the channel's `unary_unary`, `unary_stream`, `stream_unary` and `stream_stream`."""
        make = getattr(self.channel, kind)
        deadline = DEADLINE_SECONDS if kind == "unary_unary" else None

        def method(*args: Any, **kwargs: Any) -> Callable[..., Any]:
            send = make(*args, **kwargs)

            def call(request: Any = None, *, timeout: float | None = deadline, **options: Any) -> Any:
                trace = tracing.outgoing_headers().items()
                metadata = (*self._metadata, (REQUEST_ID_HEADER, request_id.get()), *trace)
                return send(request, timeout=timeout, metadata=metadata, **options)

            return call

        return method
