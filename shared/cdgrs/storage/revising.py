"""Changing part of a stored value, without losing a write that arrives meanwhile."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Generic, NamedTuple, Protocol, TypeVar

from cdgrs import limits
from cdgrs.errors import invalid
from cdgrs.storage.journal import NOW, Change, Counts, Journal, Overtaken, Version, slot_of

Row = TypeVar("Row")


class UpdateRequest(Protocol):
    request_id: str

    def SerializeToString(self, *, deterministic: bool) -> bytes: ...


class Revision(NamedTuple, Generic[Row]):
    """Rows, each with the name of its record. `merge` is given one, and what `field` holds or None."""

    kind: str
    field: str
    rows: Sequence[tuple[str, Row]]
    merge: Callable[[Row, bytes | None], Iterable[Change]]


async def revise(journal: Journal, revision: Revision[Row], request: UpdateRequest) -> Counts:
    """Read, merge and write as one atomic step: start again whenever another write came in between."""
    asked = request.SerializeToString(deterministic=True)
    while True:
        changes, versions = await _merged(journal, revision)
        with suppress(Overtaken):
            return await journal.write(changes, request.request_id, request=asked, rests_on=versions)


async def _merged(journal: Journal, revision: Revision[Row]) -> tuple[list[Change], list[Version]]:
    kind, field, rows, merge = revision
    changes: list[Change] = []
    versions: list[Version] = []
    slots, size = [slot_of(kind, name) for name, _ in rows], 0
    async for records in journal.read(slots):
        for n, record in enumerate(records, len(versions)):
            value = dict(zip(record.fields, record.values, strict=True)).get(field.encode(), b"")
            versions.append(Version(slots[n], field, value[: len(NOW)]))
            changes += merge(rows[n][1], value[len(NOW) :] if value else None)
            size += len(value)
        if size > limits.UPDATED_BYTES:
            most = limits.UPDATED_BYTES // 2**20
            raise invalid(
                "update_fields", f"the rows to update hold more than {most} MiB; send fewer at once"
            )
    return changes, versions
