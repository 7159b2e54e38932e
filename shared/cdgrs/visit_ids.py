"""The id of a visit that was given none."""

from cdgrs.keys import key_of
from cdgrs.v1.rating_service_pb2 import Rating, Visit


def given_micros(entry: Rating | Visit) -> int:
    """Return the given time, or 0 for the time of arrival; so the first instant of 1970 moves by 1 µs."""
    return max(entry.timestamp.ToMicroseconds(), 1) if entry.HasField("timestamp") else 0


def described_id(visit: Visit) -> str:
    """Return the id that all visits with this item, time and members share."""
    described = "\n".join([visit.item_id, str(given_micros(visit)), *sorted(set(visit.member_ids))])
    return f"{key_of(described):016x}"


def new_id(visit: Visit, request_id: str) -> str:
    """Return the id to store. Without a time, only the request tells going again from sending again."""
    if visit.visit_id or visit.HasField("timestamp"):
        return visit.visit_id or described_id(visit)
    return f"{described_id(visit)}-{key_of(request_id):016x}"
