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
    """Rows, each with the name of its record. `merge` is given one, and what each field holds or None."""

    kind: str
    fields: Sequence[str]
    rows: Sequence[tuple[str, Row]]
    merge: Callable[..., Iterable[Change]]


async def revise(journal: Journal, revision: Revision[Row], request: UpdateRequest) -> Counts:
    """Read, merge and write as one atomic step: start again whenever another write came in between."""
    asked = request.SerializeToString(deterministic=True)
    while True:
        changes, versions = await _merged(journal, revision)
        with suppress(Overtaken):
            return await journal.write(changes, request.request_id, request=asked, rests_on=versions)


async def _merged(journal: Journal, revision: Revision[Row]) -> tuple[list[Change], list[Version]]:
    kind, fields, rows, merge = revision
    changes: list[Change] = []
    versions: list[Version] = []
    slots, size = [slot_of(kind, name) for name, _ in rows], 0
    waiting = zip(slots, rows, strict=True)
    async for records in journal.read(slots):
        for record, (slot, (_, row)) in zip(records, waiting, strict=False):
            stored = dict(zip(record.fields, record.values, strict=True))
            values = {field: stored.get(field.encode(), b"") for field in fields}
            versions += (Version(slot, field, value[: len(NOW)]) for field, value in values.items())
            changes += merge(row, *(value[len(NOW) :] if value else None for value in values.values()))
            size += sum(map(len, values.values()))
        if size > limits.UPDATED_BYTES:
            most = limits.UPDATED_BYTES // 2**20
            raise invalid(
                "update_fields", f"the rows to update hold more than {most} MiB; send fewer at once"
            )
    return changes, versions
