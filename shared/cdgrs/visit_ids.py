"""The id of a visit that was given none, and how stored visits are known to be one."""

import re
from collections.abc import Iterable

from cdgrs.keys import key_of
from cdgrs.v1.rating_service_pb2 import Rating, Visit

_GENERATED = re.compile(r"([0-9a-f]{16})(-[0-9a-f]{16})?")


def given_micros(entry: Rating | Visit) -> int:
    """Return the given time, or 0 for the time of arrival; so the first instant of 1970 moves by 1 µs."""
    return max(entry.timestamp.ToMicroseconds(), 1) if entry.HasField("timestamp") else 0


def described_id(visit: Visit) -> str:
    """Return the id that all visits with this item, time and members share."""
    return _description(visit.item_id, given_micros(visit), sorted(set(visit.member_ids)))


def new_id(visit: Visit, request_id: str) -> str:
    """Return the id to store. Without a time, only the request tells going again from sending again."""
    if visit.visit_id or visit.HasField("timestamp"):
        return visit.visit_id or described_id(visit)
    return f"{described_id(visit)}-{key_of(request_id):016x}"


def shared_key(user_id: str, item_id: str, visit_id: str, micros: int) -> int | None:
    """Return a key that a stored visit has for all who made it, or None if its id shows that they were alone.

    A generated id depends on the members. A caller's own, such as "1", may be anyone's, so the time has to
    agree as well.
    """
    if not (generated := _GENERATED.fullmatch(visit_id)):
        return key_of(f"{item_id}\n{visit_id}\n{micros}")
    if any(generated[1] == _description(item_id, given, [user_id]) for given in (0, micros)):
        return None
    return key_of(f"{item_id}\n{visit_id}")


def handed_over(from_id: str, into_id: str, item_id: str, visit_id: str, micros: int) -> str:
    """Return a stored visit's id once it is another user's. Only one generated for a lone visitor changes."""
    if generated := _GENERATED.fullmatch(visit_id):
        for given in (0, micros):
            if generated[1] == _description(item_id, given, [from_id]):
                return _description(item_id, given, [into_id]) + (generated[2] or "")
    return visit_id


def _description(item_id: str, micros: int, member_ids: Iterable[str]) -> str:
    described = "\n".join([item_id, str(micros), *member_ids])
    return f"{key_of(described):016x}"
