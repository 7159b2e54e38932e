"""Optional OpenTelemetry traces: a span for each call, linked through gRPC metadata."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from grpc import StatusCode

from cdgrs.errors import not_ready
from cdgrs.runtime.failures import SERVER_FAULTS

_tracer: Any = None
_NO_SPAN = nullcontext()


def start_tracing(service: str, endpoint: str) -> None:
    """Export spans to an OTLP/HTTP endpoint."""
    global _tracer
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
    except ImportError:
        raise not_ready("CDGRS_OTLP_ENDPOINT needs the package's `tracing` extra") from None
    provider = TracerProvider(resource=Resource.create({"service.name": f"cdgrs-{service}"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(endpoint)))
    _tracer = provider.get_tracer("cdgrs")


def span(method: str, headers: Mapping[str, str]) -> AbstractContextManager[Any]:
    """Return the span of one incoming call. It omits error messages, which may quote ids."""
    if _tracer is None:
        return _NO_SPAN
    from opentelemetry import propagate, trace

    service, _, name = method.rpartition(".")
    return _tracer.start_as_current_span(
        method,
        propagate.extract(headers),
        trace.SpanKind.SERVER,
        attributes={"rpc.system.name": "grpc", "rpc.method": f"{service}/{name}"},
        record_exception=False,
        set_status_on_exception=False,
    )


def note_status(span: Any, code: StatusCode) -> None:
    """Give a span its call's outcome. By OpenTelemetry's conventions, a caller's mistake is no error."""
    if span is None:
        return
    from opentelemetry import trace

    span.set_attribute("rpc.status_code", code.name)
    if code in SERVER_FAULTS:
        span.set_attribute("error.type", code.name)
        span.set_status(trace.StatusCode.ERROR, code.name)


def outgoing_headers() -> dict[str, str]:
    """Return the metadata that makes a call a child of the current span."""
    headers: dict[str, str] = {}
    if _tracer is not None:
        from opentelemetry import propagate

        propagate.inject(headers)
    return headers
