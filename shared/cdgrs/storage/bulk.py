"""A write of many records, stored in parts.

Redis does nothing else during one write, and a replica answers nobody until it has read it. Between parts,
both serve other callers.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from operator import add
from typing import NamedTuple

from cdgrs.storage.journal import Change, Counts, Journal

CatchUp = Callable[[], Awaitable[object]]
"""Lets this process's replica read the parts so far, so that no caller has to wait for them all at once."""

# A cost of 1 is that of one short field. A part takes some tens of milliseconds; docs/api.md gives its size.
_PART_COST = 24_000
_RECORD_COST = 12
_BYTES_A_COST = 64


class RecordWrite(NamedTuple):
    """The changes to one record, which stay in one part. Some cost a replica more than their size shows."""

    changes: Sequence[Change]
    cost_to_take: int = 0


async def write_in_parts(
    journal: Journal, writes: Iterable[RecordWrite], request_id: str, catch_up: CatchUp
) -> Counts:
    """Apply the changes in order. Sent again with the same request id, only missing parts are applied.

    Once the first part is stored, neither a full Redis nor a caller who gives up stops the others. All have
    the time of the first, so that a visit stays one visit, and a write that came in between stands.
    """

    async def write() -> Counts:
        total, stamp = Counts(0, 0, 0), 0
        for number, part in enumerate(_parts(writes)):
            if number:
                await catch_up()
                part = [change._replace(even_if_full=True) for change in part]
            part_id = f"{request_id}\n{number}" if request_id and number else request_id
            receipt = await journal.write_part(part, part_id, stamp)
            total, stamp = Counts(*map(add, total, receipt.counts)), receipt.stamp
        return total

    return await asyncio.shield(write())


def _parts(writes: Iterable[RecordWrite]) -> Iterator[list[Change]]:
    part: list[Change] = []
    cost = 0
    for changes, cost_to_take in writes:
        if cost >= _PART_COST:
            yield part
            part, cost = [], 0
        part += changes
        cost += _RECORD_COST + cost_to_take + sum(map(_fields_cost, changes))
    yield part


def _fields_cost(change: Change) -> int:
    size = sum(map(len, change.fields)) + sum(map(len, change.values))
    return len(change.fields) + size // _BYTES_A_COST
