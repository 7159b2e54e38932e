"""What happens around every call, by gRPC or HTTP: its key, the load, errors, logs and metrics."""

import hmac
import logging
import random
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from urllib.parse import quote, unquote

import grpc
from grpc import StatusCode

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.runtime import metrics, tracing
from cdgrs.runtime.failures import SERVER_FAULTS, failure_of
from cdgrs.runtime.logs import REQUEST_ID_HEADER, request_id
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.runtime.turnstile import Turnstile

log = logging.getLogger(__name__)

Authorizer = Callable[[str, Mapping[str, str]], None]
"""Given a method's full name and lower-case headers, raises CdgrsError unless the call may go on."""

CALLEE_HEADER = "cdgrs-callee"
"""The service that a call is meant for, percent-encoded.

A stopped container's address goes to the next one that starts, while its callers still dial it.
"""

_PLAIN_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_DEADLINE_TRANSIT_SECONDS = 0.1
_DEADLINE_ROUNDING = 0.01  # gRPC sends a timeout rounded up to three digits.


def internal_authorizer(settings: ServiceSettings, service: str) -> Authorizer:
    """Return the check that a caller is another service of this cluster, and means to call `service`."""
    key, own_name = settings.internal_key, quote(service)
    expected = f"Bearer {key.get_secret_value()}".encode() if key else None

    def authorize(method: str, headers: Mapping[str, str]) -> None:
        if expected and not hmac.compare_digest(headers.get("authorization", "").encode(), expected):
            raise CdgrsError(StatusCode.UNAUTHENTICATED, "this service takes only the internal key")
        if (callee := headers.get(CALLEE_HEADER, own_name)) != own_name:
            raise unavailable(f"{unquote(callee)} is unavailable: its address now belongs to {service}")

    return authorize


class Door:
    """Admits a bounded number of calls at a time, and turns any failure into a CdgrsError."""

    def __init__(self, authorize: Authorizer, max_in_flight: int) -> None:
        self._authorize = authorize
        self.turnstile = Turnstile(max_in_flight)
        self._latency: dict[str, Callable[[float], None]] = {}

    @asynccontextmanager
    async def entering(
        self, method: str, headers: Mapping[str, str], seconds_left: Callable[[], float | None] = lambda: None
    ) -> AsyncIterator[None]:
        """Wrap one call of `method`, such as `cdgrs.v1.RecommendationService.Recommend`.

        `seconds_left` gives the time until the caller's deadline, if there is one.
        """
        given = headers.get(REQUEST_ID_HEADER, "")
        request_id.set(given if _PLAIN_ID.fullmatch(given) else f"{random.getrandbits(64):016x}")
        started, code = time.perf_counter(), StatusCode.CANCELLED
        with tracing.span(method, headers) as span:
            try:
                self._authorize(method, headers)
                await self.turnstile.enter()
                try:
                    yield
                finally:
                    self.turnstile.leave()
                code = StatusCode.OK
            except Exception as error:
                refusal = _as_refusal(error)
                code = refusal.code
                raise refusal from None
            finally:
                seconds = time.perf_counter() - started
                code = _as_the_caller_saw_it(code, seconds, seconds_left())
                self._record(method, code, seconds)
                tracing.note_status(span, code)

    def _record(self, method: str, code: StatusCode, seconds: float) -> None:
        if method not in self._latency:
            self._latency[method] = metrics.LATENCY.labels(method).observe
        self._latency[method](seconds)
        if code != StatusCode.OK:
            metrics.ERRORS.labels(method, code.name).inc()
        level = logging.WARNING if code in SERVER_FAULTS else logging.DEBUG
        if log.isEnabledFor(level):
            # An error's message may quote an id, so only its code is logged.
            fields = {"method": method, "code": code.name, "ms": round(seconds * 1000, 2)}
            log.log(level, "call", extra={"fields": fields})


def _as_the_caller_saw_it(code: StatusCode, seconds: float, seconds_left: float | None) -> StatusCode:
    """A caller cancels when its deadline passes, a little before the copy of it that was sent here."""
    if seconds_left is None:
        return code
    slack = _DEADLINE_TRANSIT_SECONDS + _DEADLINE_ROUNDING * seconds if code == StatusCode.CANCELLED else 0
    return StatusCode.DEADLINE_EXCEEDED if seconds_left <= slack else code


def _as_refusal(error: Exception) -> CdgrsError:
    if isinstance(error, CdgrsError):
        return error
    if isinstance(error, grpc.aio.AioRpcError):
        return failure_of("a domain", error)
    log.error("unexpected failure", exc_info=error)
    return CdgrsError(StatusCode.INTERNAL, f"unexpected failure; the log has request {request_id.get()}")
