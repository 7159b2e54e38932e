"""How a failed call between services reaches the caller: under the name of the service that failed."""

from collections.abc import Iterator
from contextlib import contextmanager

import grpc
from grpc import StatusCode

from cdgrs.errors import CdgrsError, unavailable

SERVER_FAULTS = (StatusCode.INTERNAL, StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED)
"""The codes that mean trouble in the cluster. The others are the caller's doing."""

OVERLOADED = "the service is overloaded; try again later"

OWN_WORDS = ("cdgrs-own-words", "1")
"""The trailer that tells a service's own message from one that gRPC wrote about the connection."""

# These say nothing about the caller's request, and gRPC's details may hold internal addresses.
_OUTAGES = {
    StatusCode.UNAVAILABLE: "is unavailable",
    StatusCode.UNKNOWN: "is unavailable",
    StatusCode.UNIMPLEMENTED: "is unavailable",  # Another kind of service has taken over its address.
    StatusCode.CANCELLED: "is unavailable",
    StatusCode.DEADLINE_EXCEEDED: "did not answer in time",
    StatusCode.UNAUTHENTICATED: "refuses the internal key",
}


def failure_of(service: str, error: grpc.aio.AioRpcError) -> CdgrsError:
    """Return what to tell the caller. A service that reports another's outage has already named it."""
    code, details = error.code(), error.details() or ""
    if details == OVERLOADED:
        return CdgrsError(code, f"{service} is overloaded; try again later")
    if code not in _OUTAGES:
        return CdgrsError(code, details)
    if details.startswith("Redis"):
        return unavailable(f"{service} is unavailable: it cannot reach Redis")
    if code == StatusCode.UNAVAILABLE and OWN_WORDS in tuple(error.trailing_metadata() or ()):
        return unavailable(details)
    return unavailable(f"{service} {_OUTAGES[code]}")


@contextmanager
def named_in_errors(service: str) -> Iterator[None]:
    """Wrap calls to a service."""
    try:
        yield
    except grpc.aio.AioRpcError as error:
        raise failure_of(service, error) from None
