"""The aggregator's calls to the domains for a plan."""

from collections.abc import Awaitable, Iterable
from typing import Any

import grpc

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.runtime.failures import SERVER_FAULTS, failure_of
from cdgrs_aggregator.clients.domains import Domains


async def ask_for_stops(domains: Domains, method: str, requests: Iterable[tuple[str, Any]]) -> list[Any]:
    """Send each request to its domain, side by side. The error names every domain that fails."""
    pending: list[tuple[str, Awaitable[Any]]] = [
        (name, getattr(domains.candidates(name), method)(request)) for name, request in requests
    ]
    replies: list[Any] = []
    failures: dict[str, CdgrsError] = {}
    for name, reply in pending:
        try:
            replies.append(await reply)
        except grpc.aio.AioRpcError as error:
            failures[name] = failure_of(name, error)
    for failure in failures.values():
        if failure.code not in SERVER_FAULTS:
            raise failure
    if failures:
        raise unavailable("; ".join(failure.message for failure in failures.values()))
    return replies
