"""Turning a domain's records into its arrays in memory."""

import numpy as np

from cdgrs.storage.journal import Record
from cdgrs.storage.packing import unpack
from cdgrs.storage.store import Store
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.ratings import History
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.storage import layout
from cdgrs_domain.models.fitted import Fitted
from cdgrs_domain.serving.domain import Domain, Entry


class Replica:
    """Collects changed records, and applies them to its domain all at once."""

    def __init__(self, domain: Domain, store: Store) -> None:
        self.domain = domain
        self._store = store
        self._entries: dict[int, Entry] = {}
        self._histories: dict[int, History] = {}
        self._fits: dict[str, bytes] | None = None

    def take(self, records: list[Record]) -> None:
        for record in records:
            if record.kind == layout.ITEM and record.fields:
                self._take_item(record)
            elif record.kind == layout.SETTING and record.name == layout.SCALE:
                self.domain.scale = Scale.parse(record.payloads()[layout.SCALE].decode())
            elif record.kind == layout.FITS:
                self._fits = record.payloads()
        self._take_users([record for record in records if record.kind == layout.USER])

    async def settle(self) -> None:
        domain, listed = self.domain, self._fits or {}
        fits = {int(name): await self._load(int(name)) for name in listed if name != layout.PUBLISHED}
        if self._entries or self._histories:
            domain.update(self._entries, self._histories)
        if listed:
            domain.set_fits(fits, int(listed.get(layout.PUBLISHED, 0)))
        self._entries, self._histories, self._fits = {}, {}, None

    async def _load(self, generation: int) -> Fitted | None:
        if generation in self.domain.fits:
            return None
        return unpack(Fitted, await self._store.get_blob(layout.fit_blob(generation)))

    def _take_item(self, record: Record) -> None:
        fields, (row,) = record.payloads(), self.domain.catalogue.ids.put([record.name])
        details = unpack(Details, fields[layout.DETAILS]) if layout.DETAILS in fields else None
        self._entries[int(row)] = Entry(details, fields.get(layout.HIDDEN) == b"1", layout.DELETED in fields)

    def _take_users(self, records: list[Record]) -> None:
        fields, cells = layout.read_cells(records)
        values = self.domain.scale.to_units(cells["rating"])
        has_visits = np.isnan(values).any()
        item_ids = [field.partition(layout.VISIT_MARK)[0] for field in fields] if has_visits else fields
        items, start = self.domain.catalogue.ids.put(item_ids), 0
        for record in records:
            own = slice(start, start := start + len(record.fields))
            history = _count_visits(items[own], values[own]) if has_visits else (items[own], values[own])
            self._histories[record.key] = History(record.name, *history)


def _count_visits(items: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each distinct item with its rating or, without one, minus its number of visits."""
    distinct, places, counts = np.unique(items, return_inverse=True, return_counts=True)
    merged, rated = -counts.astype(np.float32), ~np.isnan(values)
    merged[places[rated]] = values[rated]
    return distinct, merged
