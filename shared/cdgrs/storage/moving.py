"""Moving values between records. They keep their times, so the newer of two that meet wins."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import add, attrgetter
from typing import NamedTuple

from cdgrs.runtime.pacing import paced
from cdgrs.storage.journal import NOW, Change, Counts, Journal, Overtaken, Record, Version, slot_of

_MOVES_A_WRITE = 4_000
_RECORDS_A_STEP = 200


class Cell(NamedTuple):
    """One field of the record with a name."""

    name: str
    field: str
    time: bytes
    payload: bytes


Route = Callable[[Cell], Cell | None]
"""Returns a cell as it is to be: the same to leave it, or None to drop it. Its results must be left."""

_Move = tuple[Cell, Cell | None]


async def move_cells(journal: Journal, kind: str, names: Sequence[str], route: Route) -> Counts:
    """Route every cell of some records, until none is left to move.

    A cell goes and arrives in one step, and only if it is still as it was read. So neither an interruption
    nor a write that comes meanwhile loses anything.
    """
    total, slots = Counts(0, 0, 0), [slot_of(kind, name) for name in names]
    for first in range(0, len(slots), _RECORDS_A_STEP):
        while moves := await _moves(journal, slots[first : first + _RECORDS_A_STEP], route):
            with suppress(Overtaken):
                for start in range(0, len(moves), _MOVES_A_WRITE):
                    counts = await _write(journal, kind, moves[start : start + _MOVES_A_WRITE])
                    total = Counts(*map(add, total, counts))
    return total


async def _moves(journal: Journal, slots: Sequence[str], route: Route) -> list[_Move]:
    records = [record async for some in journal.read(slots) for record in some]
    return [(cell, routed) async for cell in paced(_cells(records)) if (routed := route(cell)) != cell]


def _cells(records: list[Record]) -> Iterator[Cell]:
    for record in records:
        for field, value in zip(record.fields, record.values, strict=True):
            yield Cell(record.name, field.decode(), value[: len(NOW)], value[len(NOW) :])


async def _write(journal: Journal, kind: str, moves: Sequence[_Move]) -> Counts:
    changes: list[Change] = []
    versions: list[Version] = []
    for name, run in groupby((cell for cell, _ in moves), attrgetter("name")):
        leaving, slot = list(run), slot_of(kind, name)
        changes.append(Change(kind, name, remove=[cell.field for cell in leaving]))
        versions += (Version(slot, cell.field, cell.time) for cell in leaving)
    for name, run in groupby((cell for _, cell in moves if cell), attrgetter("name")):
        arriving = list(run)
        values = [cell.time + cell.payload for cell in arriving]
        changes.append(Change(kind, name, [cell.field for cell in arriving], values))
    return await journal.write(changes, rests_on=versions)
