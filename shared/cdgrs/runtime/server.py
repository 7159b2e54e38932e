"""The life of a service: start, listen once ready, and drain on SIGTERM."""

import asyncio
import gc
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any

import grpc
import prometheus_client
import uvloop
from google.protobuf.descriptor import ServiceDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from cdgrs import limits
from cdgrs.channels import PATIENT_MS
from cdgrs.errors import CdgrsError
from cdgrs.names import split_address
from cdgrs.runtime.door import Door
from cdgrs.runtime.handlers import service_handler
from cdgrs.runtime.intake import eager_server
from cdgrs.runtime.logs import start_logging
from cdgrs.runtime.readiness import Readiness
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.runtime.tracing import start_tracing

log = logging.getLogger(__name__)

EXIT_REFUSED = os.EX_CONFIG
"""The exit status of a service that starting again will not help."""

_SERVER_OPTIONS = [
    ("grpc.so_reuseport", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
    ("grpc.http2.max_ping_strikes", 0),
    ("grpc.http2.ping_timeout_ms", PATIENT_MS),
    # Callers look up DNS again only when they reconnect, which is how they find a new replica.
    ("grpc.max_connection_age_ms", 20_000),
]


def run(service: str, settings: ServiceSettings, main: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run `main` until SIGTERM or SIGINT cancels it."""
    start_logging(service, settings.log_level)
    # A thread that holds the interpreter's lock delays a query by up to this long.
    sys.setswitchinterval(0.0005)

    async def until_signalled() -> None:
        if settings.otlp_endpoint:
            start_tracing(service, settings.otlp_endpoint)
        if settings.metrics_listen:
            host, port = split_address(settings.metrics_listen)
            prometheus_client.start_http_server(port, host)
        task = asyncio.create_task(main())
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        with suppress(asyncio.CancelledError):
            await task

    try:
        uvloop.run(until_signalled())
    except (CdgrsError, OSError) as error:
        log.error("cannot start: %s", error)
        sys.exit(EXIT_REFUSED)


@asynccontextmanager
async def listening(
    settings: ServiceSettings,
    servicers: Mapping[ServiceDescriptor, object],
    door: Door,
    max_bytes: int = limits.INTERNAL_MESSAGE_BYTES,
    readiness: Readiness | None = None,
) -> AsyncIterator[None]:
    """Serve the services, with health and reflection, and finish calls in flight on the way out.

    Enter it only when ready to answer: until the port is open, callers use other replicas.
    """
    # Requests somewhat past the limit are read, so that the refusal can say what the limit is.
    readable = min(4 * max_bytes, limits.INTERNAL_MESSAGE_BYTES)
    options = [*_SERVER_OPTIONS, ("grpc.max_receive_message_length", readable)]
    server = eager_server(options, door.turnstile.pace)
    server.add_generic_rpc_handlers([service_handler(s, o, door, max_bytes) for s, o in servicers.items()])
    names = [service.full_name for service in servicers]
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in names:
        await checks.set(name, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection([*names, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    _bind(server, settings)
    await server.start()
    gc.freeze()  # What start-up made lives for good, and scanning it would stall calls.
    log.info("ready on %s", settings.listen)
    try:
        async with in_background(lambda: (readiness or Readiness()).publish(checks)):
            yield
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(settings.drain_seconds)


@asynccontextmanager
async def in_background(*jobs: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Run endless jobs beside the body. A job that fails is logged and started again."""

    async def keep_running(job: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                await job()
            except Exception:
                log.exception("a background job failed")
            await asyncio.sleep(1)

    tasks = [asyncio.create_task(keep_running(job)) for job in jobs]
    try:
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


def _bind(server: grpc.aio.Server, settings: ServiceSettings) -> None:
    try:
        if settings.tls_certificate and settings.tls_key:
            pair = (settings.tls_key.read_bytes(), settings.tls_certificate.read_bytes())
            server.add_secure_port(settings.listen, grpc.ssl_server_credentials([pair]))
        else:
            server.add_insecure_port(settings.listen)
    except RuntimeError:
        raise OSError(f"cannot listen on {settings.listen}; is the port in use?") from None
