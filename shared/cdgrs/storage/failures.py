"""Telling a Redis that refuses a command from one that is away. Only an outage is worth trying again."""

import re

from grpc import StatusCode
from redis import exceptions

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.storage.safety import NO_CLUSTER

FULL = "Redis is full: raise its maxmemory, or delete data"

_PASSING_STATES = ("BUSY ", "NOREPLICAS ", "UNBLOCKED ")
_CLUSTER_REPLIES = (exceptions.AskError, exceptions.ClusterCrossSlotError, exceptions.ClusterDownError)
# Both redis-py and Redis quote a failed command's arguments, which may be users' data.
_QUOTED_ARGUMENTS = re.compile(r"^Command # .* of pipeline caused error: |, with args beginning.*", re.DOTALL)
_SENTINEL_CLIENT = re.compile(r"<redis\..*?> - \S+ ")  # All of its settings, before the reason why it failed.


class RedisRefusalError(CdgrsError):
    """Redis answered and said no. It will again, until someone changes it."""

    def __init__(self, message: str, code: StatusCode = StatusCode.FAILED_PRECONDITION) -> None:
        super().__init__(code, message)

    def __reduce__(self) -> tuple[type, tuple[str, StatusCode]]:
        return type(self), (self.message, self.code)


class RedisFullError(RedisRefusalError):
    """Redis is at `maxmemory`, and stored nothing of the write."""

    def __init__(self, message: str = FULL, code: StatusCode = StatusCode.RESOURCE_EXHAUSTED) -> None:
        super().__init__(message, code)


def explain(error: exceptions.RedisError | OSError) -> CdgrsError:
    """Return a refusal or, for an outage, UNAVAILABLE."""
    reason = _SENTINEL_CLIENT.sub("", _QUOTED_ARGUMENTS.sub("", str(error)))
    if isinstance(error, exceptions.AuthenticationError):
        return RedisRefusalError("Redis refuses the password")
    if isinstance(error, exceptions.OutOfMemoryError):
        return RedisFullError()
    if not isinstance(error, exceptions.ResponseError) or _will_pass(error, reason):
        return unavailable(f"Redis is unavailable: {reason or 'it did not answer in time'}")
    if isinstance(error, _CLUSTER_REPLIES):
        return RedisRefusalError(NO_CLUSTER)
    return RedisRefusalError(f"Redis refuses a command: {reason}")


def _will_pass(error: exceptions.ResponseError, reason: str) -> bool:
    """Whether the reply is that of a server in a failover, or busy with a script."""
    in_failover = isinstance(error, exceptions.ReadOnlyError | exceptions.MasterDownError)
    return in_failover or reason.startswith(_PASSING_STATES)
