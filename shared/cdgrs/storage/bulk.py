"""A write of many records, stored in parts.

Redis does nothing else during one write, and a replica answers nobody until it has read it. Between parts,
both serve other callers.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator
from operator import add

from cdgrs.storage.journal import Change, Counts, Journal

CatchUp = Callable[[], Awaitable[object]]
"""Lets this process's replica read the parts so far, so that no caller has to wait for them all at once."""

# A cost of 1 is that of one short field. docs/api.md states what size of write is surely one part.
_PART_COST = 32_000
_RECORD_COST = 12
_BYTES_A_COST = 64


async def write_in_parts(
    journal: Journal, changes: Iterable[Change], request_id: str, catch_up: CatchUp
) -> Counts:
    """Apply the changes in order. Sent again with the same request id, only missing parts are applied.

    Once the first part is stored, neither a full Redis nor a caller who gives up stops the others.
    """

    async def write() -> Counts:
        total = Counts(0, 0, 0)
        for number, part in enumerate(_parts(changes)):
            if number:
                await catch_up()
                part = [change._replace(even_if_full=True) for change in part]
            counts = await journal.write(
                part, f"{request_id}\n{number}" if request_id and number else request_id
            )
            total = Counts(*map(add, total, counts))
        return total

    return await asyncio.shield(write())


def _parts(changes: Iterable[Change]) -> Iterator[list[Change]]:
    """Changes to one record that follow each other, such as putting and hiding an item, stay together."""
    part: list[Change] = []
    cost = 0
    for change in changes:
        if not part or change.name != part[-1].name:
            if cost >= _PART_COST:
                yield part
                part, cost = [], 0
            cost += _RECORD_COST
        part.append(change)
        size = sum(map(len, change.fields)) + sum(map(len, change.values))
        cost += len(change.fields) + size // _BYTES_A_COST
    yield part
