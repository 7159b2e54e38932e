"""Reading and writing a domain's records."""

import time
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import msgpack
import numpy as np

from cdgrs.errors import not_ready, unavailable
from cdgrs.storage.bulk import CatchUp, RecordWrite, write_in_parts
from cdgrs.storage.journal import NOW, Change, Counts, Head, Journal, Record, read_slot, slot_of
from cdgrs.storage.revising import Revision, UpdateRequest, revise
from cdgrs.storage.store import Store
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.storage import item_changes, layout
from cdgrs_domain.data.storage.item_changes import ItemWrite

# A replica places each item by its text, indexes each tag, and parses each character of its hours.
_ITEM_COST, _TAG_COST, _HOURS_COST = 40, 8, 1
_VISIT_COST = 12
_ROWS_A_CHANGE = 8_000


class Rows(NamedTuple):
    """Ratings or visits, as columns. A visit has a visit id and a NaN rating; a time of 0 means now."""

    user_ids: Sequence[str]
    item_ids: Sequence[str]
    ratings: np.ndarray
    micros: np.ndarray
    visit_ids: Sequence[str] = ()


class DomainStore:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.journal = Journal(store, layout.KINDS)

    async def scale(self) -> Scale:
        """Read the scale from Redis, so that a write need not wait for the replica to catch up."""
        stored = (await self.journal.get(layout.SETTING, layout.SCALE)).payloads()
        return Scale.parse(stored[layout.SCALE].decode()) if stored else Scale()

    async def set_scale(self, wanted: Scale | None) -> None:
        """Store a scale, unless ratings on another are stored. None keeps the stored one, or the default."""
        stored, is_set = await self.scale(), bool(await self.journal.slots(layout.SETTING))
        scale = wanted or stored
        if is_set and scale == stored:
            return
        if scale != stored and await self.journal.slots(layout.USER):
            raise not_ready(f"{self.store.prefix} holds ratings on the scale {stored}, not {scale}")
        value = NOW + str(scale).encode()
        await self.journal.write(
            [Change(layout.SETTING, layout.SCALE, [layout.SCALE], [value], counted=False, even_if_full=True)]
        )

    async def put_rows(self, rows: Rows, request_id: str, catch_up: CatchUp) -> Counts:
        return await write_in_parts(self.journal, _user_writes(rows), request_id, catch_up)

    async def delete_row(self, user_ids: Iterable[str], item_id: str, visit_id: str, request_id: str) -> None:
        fields = _fields([item_id], [visit_id] if visit_id else ())
        await self.journal.write(
            [Change(layout.USER, user_id, remove=fields) for user_id in user_ids], request_id
        )

    async def delete_ratings(
        self, pairs: Iterable[tuple[str, str]], request_id: str, catch_up: CatchUp
    ) -> None:
        """Remove the rating of each user and item."""
        items_of: defaultdict[str, list[str]] = defaultdict(list)
        for user_id, item_id in pairs:
            items_of[user_id].append(item_id)
        writes = (
            RecordWrite([Change(layout.USER, user_id, remove=item_ids)], len(item_ids))
            for user_id, item_ids in items_of.items()
        )
        await write_in_parts(self.journal, writes, request_id, catch_up)

    async def delete_visits(
        self, user_ids: Sequence[str], item_id: str, id_prefix: str, request_id: str
    ) -> None:
        """Remove these users' visits to an item whose ids begin alike."""
        (start,) = _fields([item_id], [id_prefix])
        changes = [
            Change(layout.USER, record.name, remove=[f for f in record.payloads() if f.startswith(start)])
            async for records in self.journal.read([slot_of(layout.USER, user_id) for user_id in user_ids])
            for record in records
            if record.fields
        ]
        await self.journal.write(changes, request_id, request=start.encode())

    async def forget(self, user_id: str) -> None:
        await self.journal.write([Change(layout.USER, user_id, drop=True)])

    async def changed_users(self, position: bytes) -> tuple[bytes, list[int]]:
        """Return the present point and the keys of those changed since another, if that is still known."""
        head, slots = await self.journal.changed_since(Head(*msgpack.unpackb(position)))
        if slots is None:
            return b"", []
        return position_of(head), [key for kind, key in map(read_slot, slots) if kind == layout.USER]

    async def rows_of(self, user_id: str) -> Rows:
        return _rows([await self.journal.get(layout.USER, user_id)])

    async def all_rows(self) -> AsyncIterator[Rows]:
        """Yield everyone's rows, a few users at a time: by user key, then by item id."""
        async for records in self.journal.read(await self.journal.slots(layout.USER)):
            yield _rows(records)

    async def put_items(self, items: Iterable[ItemWrite], request_id: str, catch_up: CatchUp) -> Counts:
        writes = (RecordWrite(item_changes.putting(item), _cost_to_take(item)) for item in items)
        return await write_in_parts(self.journal, writes, request_id, catch_up)

    async def update_items(
        self, items: Iterable[ItemWrite], names: Collection[str], request: UpdateRequest
    ) -> Counts:
        """Set the named fields of items, and leave their others as they are."""
        rows, merge = [(item.item_id, item) for item in items], partial(item_changes.updating, names)
        revision = Revision(layout.ITEM, [layout.DETAILS, layout.DELETED], rows, merge)
        return await revise(self.journal, revision, request)

    async def hide_item(self, item_id: str, hidden: bool, request_id: str) -> None:
        await self.journal.write([item_changes.hiding(item_id, hidden)], request_id)

    async def delete_item(self, item_id: str, request_id: str) -> None:
        await self.journal.write([item_changes.deleting(item_id)], request_id)

    async def stage_fit(self, generation: int) -> None:
        """Have replicas load a stored fit, beside the published one."""
        await self._keep_fits(generation, publish=False)

    async def publish(self, generation: int) -> None:
        """Serve a staged fit. The one before stays, for contexts that are already on their way."""
        await self._keep_fits(generation, publish=True)

    async def _keep_fits(self, generation: int, publish: bool) -> None:
        listed, published = layout.read_fits(await self.journal.get(layout.FITS, layout.FITS))
        if publish and generation <= published:
            return
        if publish and generation not in listed:
            raise unavailable(f"generation {generation} has not been fitted")
        dropped = [str(number) for number in listed if number not in (generation, published)]
        field, value = (layout.PUBLISHED, str(generation)) if publish else (str(generation), "")
        change = Change(layout.FITS, layout.FITS, [field], [NOW + value.encode()], dropped, counted=False)
        await self.journal.write([change])
        for name in dropped:
            await self.store.drop_blob(f"{layout.FIT_BLOB}:{name}")


def position_of(head: Head) -> bytes:
    """Return a point in the journal as other services hold it."""
    return msgpack.packb(head)


def _cost_to_take(item: ItemWrite) -> int:
    return _ITEM_COST + _TAG_COST * len(item.details.tags) + _HOURS_COST * len(item.details.hours)


def _user_writes(rows: Rows) -> Iterator[RecordWrite]:
    """Yield each user's rows together, so that a write in parts has replicas read few records twice."""
    cells = np.empty(len(rows.ratings), layout.CELL)
    cells["micros"], cells["rating"] = rows.micros, rows.ratings
    values, fields = cells.view("V16").tolist(), _fields(rows.item_ids, rows.visit_ids)
    rows_of: defaultdict[str, list[int]] = defaultdict(list)
    for row, user_id in enumerate(rows.user_ids):
        rows_of[user_id].append(row)
    now = time.time_ns() // 1000
    for user_id, own in rows_of.items():
        if len(own) > _ROWS_A_CHANGE:  # Oldest first, since a later part may replace a row stamped ahead.
            own.sort(key=lambda row: rows.micros[row] or now)
        for start in range(0, len(own), _ROWS_A_CHANGE):
            some = own[start : start + _ROWS_A_CHANGE]
            change = Change(layout.USER, user_id, [fields[n] for n in some], [values[n] for n in some])
            # Their earlier rows are read again.
            yield RecordWrite([change], start + (_VISIT_COST * len(some) if rows.visit_ids else 0))


def _fields(item_ids: Sequence[str], visit_ids: Sequence[str]) -> Sequence[str]:
    return list(map(layout.VISIT_MARK.join, zip(item_ids, visit_ids, strict=True))) if visit_ids else item_ids


def _rows(records: list[Record]) -> Rows:
    fields, cells = layout.read_cells(records)
    user_ids: list[str] = []
    order: list[int] = []
    for record in records:
        order += sorted(range(len(order), len(order) + len(record.fields)), key=fields.__getitem__)
        user_ids += [record.name] * len(record.fields)
    fields, cells = [fields[n] for n in order], cells[order]
    if not np.isnan(cells["rating"]).any():
        return Rows(user_ids, fields, cells["rating"], cells["micros"])
    item_ids, _, visit_ids = zip(*(field.partition(layout.VISIT_MARK) for field in fields), strict=True)
    return Rows(user_ids, item_ids, cells["rating"], cells["micros"], visit_ids)
