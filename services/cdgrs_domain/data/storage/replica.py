"""Turning a domain's records into its arrays in memory."""

from dataclasses import replace
from functools import lru_cache
from typing import Generic, TypeVar

import numpy as np

from cdgrs.storage.journal import Record
from cdgrs.storage.packing import unpack
from cdgrs.visit_ids import shared_key
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.dataset import Dataset, StoredItem
from cdgrs_domain.data.outings import VISIT
from cdgrs_domain.data.ratings import History
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.storage import layout

D = TypeVar("D", bound=Dataset)


class Replica(Generic[D]):
    """Collects changed records, and applies them to its dataset all at once."""

    def __init__(self, dataset: D) -> None:
        self.dataset = dataset
        self.fits = layout.FitList()
        self._entries: dict[int, StoredItem] = {}
        self._histories: dict[int, History] = {}

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == layout.ITEM and record.fields:
                self._take_item(record)
            elif record.kind == layout.SETTING and record.name == layout.SCALE:
                self.dataset.scale = Scale.parse(record.payloads()[layout.SCALE].decode())
            elif record.kind == layout.FITS:
                self.fits = layout.read_fits(record)
        self._take_users([record for record in records if record.kind == layout.USER])

    async def settle(self) -> None:
        if self._entries or self._histories:
            self.dataset.update(self._entries, self._histories)
        self._entries, self._histories = {}, {}

    def _take_item(self, record: Record) -> None:
        fields, (row,) = record.payloads(), self.dataset.catalogue.ids.put([record.name])
        details = _read_details(fields[layout.DETAILS]) if layout.DETAILS in fields else None
        self._entries[int(row)] = StoredItem(
            details, fields.get(layout.HIDDEN) == b"1", layout.DELETED in fields
        )

    def _take_users(self, records: list[Record]) -> None:
        fields, cells = layout.read_cells(records)
        values = self.dataset.scale.to_units(cells["rating"])
        has_visits = np.isnan(values).any()
        item_ids = [field.partition(layout.VISIT_MARK)[0] for field in fields] if has_visits else fields
        items, start = self.dataset.catalogue.ids.put(item_ids), 0
        for record in records:
            own = slice(start, start := start + len(record.fields))
            if has_visits:
                shared = _shared_visits(record.name, fields[own], items[own], cells["micros"][own])
                history = History(record.name, *_count_visits(items[own], values[own]), shared)
            else:
                history = History(record.name, items[own], values[own])
            self._histories[record.key] = history


def _read_details(packed: bytes) -> Details:
    details = unpack(Details, packed)
    return replace(details, tags=tuple(map(_one_copy, details.tags)))


@lru_cache(maxsize=2**12)
def _one_copy(tag: str) -> str:
    """Let items share a common tag's string. Some Pythons never free what `sys.intern` has seen."""
    return tag


def _shared_visits(user_id: str, fields: list[str], items: np.ndarray, times: np.ndarray) -> bytes:
    """Return those of a user's visits on which others may have been, whether or not the place is rated."""
    visits = []
    for field, item, micros in zip(fields, items.tolist(), times.tolist(), strict=True):
        item_id, _, visit_id = field.partition(layout.VISIT_MARK)
        if visit_id and (key := shared_key(user_id, item_id, visit_id, micros)) is not None:
            visits.append((key, item))
    return np.array(visits, VISIT).tobytes()


def _count_visits(items: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each distinct item with its rating or, without one, minus its number of visits."""
    distinct, places, counts = np.unique(items, return_inverse=True, return_counts=True)
    merged, rated = -counts.astype(np.float32), ~np.isnan(values)
    merged[places[rated]] = values[rated]
    return distinct, merged
