"""Putting visits together again from their members' records, for an export.

A merge sort over lines of text: as objects the rows would take several times the memory, and sorting
them at once would hold up queries. An id has no control character, so lines sort as their fields do.
"""

import heapq
from collections.abc import AsyncIterator, Iterator
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.storage.store import Rows


class WholeVisit(NamedTuple):
    micros: int
    item_id: str
    visit_id: str
    member_ids: list[str]


async def visits_in_order(all_rows: AsyncIterator[Rows]) -> Iterator[WholeVisit]:
    """Return the visits by time, item and id, each with its members in order."""
    runs = [BytesIO(_sorted_lines(rows)) async for rows in all_rows]
    rows = (line[:-1].decode().split("\t") for line in heapq.merge(*runs))
    return (
        WholeVisit(int(micros, 16), item_id, visit_id, [row[-1] for row in members])
        for (micros, item_id, visit_id), members in groupby(rows, lambda row: row[:-1])
    )


def _sorted_lines(rows: Rows) -> bytes:
    lines = (
        f"{rows.micros[n]:016x}\t{rows.item_ids[n]}\t{rows.visit_ids[n]}\t{rows.user_ids[n]}\n"
        for n in np.flatnonzero(np.isnan(rows.ratings)).tolist()
    )
    return "".join(sorted(lines)).encode()
