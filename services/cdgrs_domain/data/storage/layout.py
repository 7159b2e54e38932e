"""How a domain's data lies in its journal.

| Kind    | Name    | Field                    | Value, after its time               |
|---------|---------|--------------------------|-------------------------------------|
| user    | user id | item id                  | the rating, a little-endian float64 |
| user    | user id | item id, a tab, visit id | NaN                                 |
| item    | item id | details, hidden, deleted | packed Details; 1 or 0; nothing     |
| setting | scale   | scale                    | low:high                            |
| fits    | fits    | a generation, published  | nothing; the generation to serve    |

An id holds no control character, so a tab and a newline are free to separate them.
"""

from typing import NamedTuple

import numpy as np

from cdgrs.storage.journal import Record

SETTING, FITS, ITEM, USER = KINDS = ("setting", "fits", "item", "user")
USER_KINDS, DERIVED_KINDS = (USER, ITEM), (FITS,)

DETAILS, HIDDEN, DELETED = "details", "hidden", "deleted"
SCALE, PUBLISHED = "scale", "published"
FIT_BLOB = "fit"
VISIT_MARK = "\t"

CELL = np.dtype([("micros", "<i8"), ("rating", "<f8")])


def read_cells(records: list[Record]) -> tuple[list[str], np.ndarray]:
    """Return the fields and the cells of users' records, one record after another."""
    fields = [b"\n".join(record.fields) for record in records if record.fields]
    cells = np.frombuffer(b"".join([b"".join(record.values) for record in records]), CELL)
    return b"\n".join(fields).decode().split("\n") if fields else [], cells


class FitList(NamedTuple):
    """The generations that have a stored fit, and the one of them to serve."""

    generations: tuple[int, ...] = ()
    published: int = 0


def read_fits(record: Record) -> FitList:
    listed = record.payloads()
    published = listed.get(PUBLISHED, b"")
    generations = sorted(int(name) for name in listed if name.isdecimal())
    return FitList(tuple(generations), int(published) if published.isdigit() else 0)
