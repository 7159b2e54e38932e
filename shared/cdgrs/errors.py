"""The one error that CDGRS raises on purpose, in services and in the client alike."""

from grpc import StatusCode

from cdgrs import limits

_MESSAGE_CHARACTERS = 600  # A status message travels in a header, where room is short.

# The client meets these refusals by halving its batch.
ANSWERS_TOO_LARGE = "requests: their answers would pass the limit of 4 MiB; send fewer in each call"
TOO_MANY_VISITORS = f"visits: they have more than the limit of {limits.BATCH_ROWS} members in all"
TOO_MANY_TAGS = f"items: they have more than the limit of {limits.BATCH_TAGS} tags in all"


class CdgrsError(Exception):
    """A refusal, with its gRPC status code and a message for the caller."""

    def __init__(self, code: StatusCode, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    @property
    def short_message(self) -> str:
        return self.message[:_MESSAGE_CHARACTERS]

    def __str__(self) -> str:
        return self.message


def invalid(field: str, problem: str) -> CdgrsError:
    """Return an INVALID_ARGUMENT error that reads `field: problem`."""
    return CdgrsError(StatusCode.INVALID_ARGUMENT, f"{field}: {problem}")


def not_found(field: str, problem: str) -> CdgrsError:
    """Return a NOT_FOUND error that reads `field: problem`."""
    return CdgrsError(StatusCode.NOT_FOUND, f"{field}: {problem}")


def unavailable(problem: str) -> CdgrsError:
    """Return an UNAVAILABLE error: the same call may succeed later."""
    return CdgrsError(StatusCode.UNAVAILABLE, problem)


def not_ready(problem: str) -> CdgrsError:
    """Return a FAILED_PRECONDITION error: someone has to change something first."""
    return CdgrsError(StatusCode.FAILED_PRECONDITION, problem)
