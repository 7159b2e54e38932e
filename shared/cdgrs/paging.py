"""Pages and their tokens. A token begins with a hash of its query and its content, so it serves no other."""

import base64
import zlib
from bisect import bisect_right
from collections.abc import Callable, Sequence
from hashlib import blake2b
from typing import TypeVar

from google.protobuf.message import Message
from grpc import StatusCode

from cdgrs import limits
from cdgrs.errors import ANSWERS_TOO_LARGE, CdgrsError, invalid

M = TypeVar("M", bound=Message)

DEFAULT_LIST_SIZE = 100
PAGE_BYTES = limits.MESSAGE_BYTES * 3 // 4
"""The rows of one reply. The rest of a message is for its members and its token, which can hold 2,000 ids."""

_HASH_BYTES = 9
_CONTENT_BYTES = limits.PAGING_DEPTH * (limits.ID_BYTES + 1)
_FIELD_BYTES = 5  # a row's tag and length


def make_token(query: bytes, ids: Sequence[str]) -> str:
    """Return a token that holds some ids."""
    packer = zlib.compressobj(wbits=-12, memLevel=4)  # Larger tables take longer to set up than to fill.
    content = packer.compress("\n".join(ids).encode()) + packer.flush()
    return base64.urlsafe_b64encode(_hash(query, content) + content).decode()


def read_token(field: str, query: bytes, token: str) -> list[str]:
    """Return the ids that a token holds."""
    try:
        data = base64.urlsafe_b64decode(token)
        if data[:_HASH_BYTES] == _hash(query, data[_HASH_BYTES:]):
            ids = zlib.decompressobj(-12).decompress(data[_HASH_BYTES:], _CONTENT_BYTES).decode().split("\n")
            if len(ids) < limits.PAGING_DEPTH:
                return ids
    except (ValueError, zlib.error):
        pass
    raise invalid(field, "is not from the page before of this same query")


class Room:
    """The bytes that are left for the rows of one reply. The first row always fits."""

    def __init__(self, most: int = PAGE_BYTES) -> None:
        self._most = most
        self._used = 0

    def take(self, row_bytes: int) -> bool:
        """Make room for a row, or say that the page is full."""
        if self._used and self._used + row_bytes + _FIELD_BYTES > self._most:
            return False
        self._used += row_bytes + _FIELD_BYTES
        return True


class BatchRoom(Room):
    """A batch's answers are not cut short to make room for each other: they all fit, or it is refused."""

    def __init__(self) -> None:
        super().__init__(limits.MESSAGE_BYTES)

    def require(self, answer_bytes: int) -> None:
        if not self.take(answer_bytes):
            raise CdgrsError(StatusCode.INVALID_ARGUMENT, ANSWERS_TOO_LARGE)


def page_by_id(
    ordered_ids: Sequence[str], row: Callable[[str], M | None], query: str, page_size: int, token: str
) -> tuple[list[M], str]:
    """Return the rows after the token's id, and the next token. An id whose row is None is passed over."""
    start = bisect_right(ordered_ids, read_token("page_token", query.encode(), token)[0]) if token else 0
    rows: list[M] = []
    room, last = Room(), ""
    for place in range(start, len(ordered_ids)):
        if (found := row(ordered_ids[place])) is None:
            continue
        if len(rows) == (page_size or DEFAULT_LIST_SIZE) or not room.take(found.ByteSize()):
            return rows, make_token(query.encode(), [last])
        rows.append(found)
        last = ordered_ids[place]
    return rows, ""


def _hash(query: bytes, content: bytes) -> bytes:
    return blake2b(query + content, digest_size=_HASH_BYTES).digest()
