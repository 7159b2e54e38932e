"""A frame's rows as messages. A column has its field's name, or the name that it has in an exported file."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar, cast

from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.message import Message

from cdgrs.client.cells import PAIRS, identifier, reader_of
from cdgrs.client.frames import Columns, Frame, bad_cell
from cdgrs.errors import invalid
from cdgrs.v1.profile_service_pb2 import DomainPreferences

Row = TypeVar("Row", bound=Message)
Path = tuple[str, ...]
"""Where a column's values go in a message."""

_REQUIRED = {
    "Rating": ("user_id", "item_id", "rating"),
    "Visit": ("item_id",),
    "Item": ("item_id",),
    "Profile": ("user_id",),
    "TrustEdge": ("truster_id", "trustee_id"),
    "RecommendRequest": ("domain",),
}
_PAIR_PREFIXES = {"position": "", "home": "", "rating_scale": "rating_scale_"}


def messages(frame: Frame, kind: type[Row], domain: str | None = None) -> list[Row]:
    """Return a message for each row. A missing cell leaves its field unset."""
    columns = Columns(frame)
    if domain is not None:
        columns.check_domain(domain)
    message = cast(Descriptor, kind.DESCRIPTOR)
    required = _REQUIRED[message.name]
    rows: list[dict[str, Any]] = [{} for _ in range(columns.height)]
    for name, path, field in _layout(message, columns):
        if name in columns.names or name in required:
            _fill(rows, path, columns.read(name, reader_of(field), required=name in required))
    for name, prefix in _PAIR_PREFIXES.items():
        if whole := message.fields_by_name.get(name):
            _check_pairs(rows, whole, prefix)
    columns.warn_of_unread()
    return [kind(**row) for row in rows]


def users_and_items(frame: Frame, domain: str) -> tuple[list[str], list[str]]:
    """Return the columns `user_id` and `item_id`."""
    columns = Columns(frame)
    columns.check_domain(domain)
    users, items = (columns.read(name, identifier, required=True) for name in ("user_id", "item_id"))
    return users, items


def _layout(message: Descriptor, columns: Columns) -> Iterator[tuple[str, Path, FieldDescriptor]]:
    """Yield every column that a frame of such messages may have."""
    for field in message.fields:
        parts = field.message_type.fields if field.message_type else ()
        if field.name == "constraints":
            yield from ((part.name, (field.name, part.name), part) for part in parts)
            continue
        yield field.name, (field.name,), field
        if (prefix := _PAIR_PREFIXES.get(field.name)) is not None:
            if field.name in columns.names and any(prefix + part.name in columns.names for part in parts):
                raise invalid(f"column {field.name}", "its parts are columns too; keep one or the other")
            yield from ((prefix + part.name, (field.name, part.name), part) for part in parts)
        if field.name == "domains":
            for name in columns.names:
                domain, _, preference = str(name).partition(".")
                if part := DomainPreferences.DESCRIPTOR.fields_by_name.get(preference):
                    yield name, (field.name, domain, part.name), part


def _fill(rows: Sequence[dict[str, Any]], path: Path, values: Sequence[Any]) -> None:
    *owners, name = path
    for row, value in zip(rows, values, strict=True):
        if value is not None:
            for owner in owners:
                row[owner] = row.get(owner) or {}
                row = row[owner]
            row[name] = value


def _check_pairs(rows: Sequence[dict[str, Any]], field: FieldDescriptor, prefix: str) -> None:
    """A latitude alone would put a place at longitude 0."""
    assert field.message_type
    for number, row in enumerate(rows):
        if len(given := row.get(field.name, ())) == 1:
            present, absent = sorted(PAIRS[field.message_type.name], key=lambda part: part not in given)
            raise bad_cell(prefix + absent, number, f"is missing, though the row has {prefix}{present}")


def column_of(path: str) -> str:
    """Return the column behind a field that the gateway names, such as `position.latitude`."""
    name, _, part = path.partition(".")
    if part and name in _PAIR_PREFIXES:
        return _PAIR_PREFIXES[name] + part
    return part if name == "domains" and part else path
