"""The counts of answers and choices. history.lua and choose.lua write them, as part of what they count.

| Key                   | Holds                                                                   |
|-----------------------|-------------------------------------------------------------------------|
| outcomes:days         | the days that have counts                                               |
| outcomes:labels:<day> | the labels that are counted by name. Once it is full, it never changes  |
| outcomes:<day>        | a field for each cell and measure: answers, choices, ranks and squares  |
"""

from collections.abc import AsyncIterator

from cdgrs.outcome_cells import OTHER_LABELS, Cell
from cdgrs.storage.store import Store


class OutcomeCounts:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._prefix = store.prefix + "outcomes:"

    def place_of(self, cell: Cell) -> tuple[str, str]:
        """Return the key of a cell's counts, and how their fields begin."""
        return self._prefix + cell.day, f"{cell}\t"

    async def counted_as(self, cell: Cell | None) -> Cell | None:
        """Return the cell in which a stored answer was counted."""
        if cell is None or not cell.label:
            return cell
        async with self._store.reaching():
            by_name = await self._store.redis.sismember(f"{self._prefix}labels:{cell.day}", cell.label)
        return cell if by_name else cell._replace(label=OTHER_LABELS)

    async def days(self) -> list[str]:
        async with self._store.reaching():
            return sorted(day.decode() for day in await self._store.redis.smembers(self._prefix + "days"))

    async def of_day(self, day: str) -> AsyncIterator[tuple[Cell, str, int]]:
        """Yield each cell's measures."""
        async with self._store.reaching():
            found = await self._store.redis.hgetall(self._prefix + day)
        for field, count in found.items():
            cell, _, measure = field.decode().rpartition("\t")
            yield Cell.parse(cell), measure, int(count)
