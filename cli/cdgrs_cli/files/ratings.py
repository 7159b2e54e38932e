"""A file of ratings, checked and held in columns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.v1.rating_service_pb2 import RatingColumns
from cdgrs_cli.files.bulk import Cells, as_strings, column_blocks, plain_micros
from cdgrs_cli.files.coding import Coded, Coder
from cdgrs_cli.files.fields import BAD_CELL, Fields
from cdgrs_cli.files.grid import Grid
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table

LAYOUT = Layout(("user_id", "item_id", "rating"), ("domain", "timestamp"), usual=("timestamp",))

_BATCH_ROWS = 20_000
_ROW_BYTES_BESIDE_IDS = 32


@dataclass(frozen=True)
class RatingFile:
    """A file's good rows, in its order. A timestamp of 0 is a missing one."""

    domains: Coded
    users: Coded
    items: Coded
    ratings: NDArray[np.float64]
    micros: NDArray[np.int64]
    refused: int
    ignored: list[str]

    def batches(self, domain: str) -> Iterator[RatingColumns]:
        """Yield a domain's rows in messages, with each user's rows together and in the file's order."""
        rows = np.flatnonzero(self.domains.codes == self.domains.names.index(domain))
        rows = rows[np.argsort(self.users.codes[rows], kind="stable")]
        longest = sum(
            max(map(len, map(str.encode, ids.names)), default=0) for ids in (self.users, self.items)
        )
        size = min(_BATCH_ROWS, limits.MESSAGE_BYTES // (longest + _ROW_BYTES_BESIDE_IDS))
        users, items = np.array(self.users.names, object), np.array(self.items.names, object)
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            micros = self.micros[batch]
            yield RatingColumns(
                user_ids=users[self.users.codes[batch]].tolist(),
                item_ids=items[self.items.codes[batch]].tolist(),
                ratings=self.ratings[batch].tolist(),
                timestamp_micros=micros.tolist() if micros.any() else (),
            )


def read_ratings(
    path: Path,
    options: ReadOptions,
    scales: Mapping[str, tuple[float, float]] | None = None,
) -> RatingFile:
    """Read and check a whole file. Without the domains' scales, any domain and number is accepted."""
    table = Grid(path, options) if options.grid else Table(path, LAYOUT, options)
    fields = Fields(table, scales)
    domains, users, items = (
        Coder(table, "domain", fields.domain),
        Coder.of_ids(table, "user_id"),
        Coder.of_ids(table, "item_id"),
    )
    large = any(highest >= 1000 for _, highest in (scales or {}).values())
    values = Coder(table, "rating", partial(_rating, fields, large))
    parts: list[list[NDArray[Any]]] = [[np.empty(0, kind)] for kind in (*[np.int32] * 4, np.int64)]
    for lines, cells in table.blocks() if options.grid else column_blocks(table):
        domain = domains.encode(lines, cells.get("domain", np.zeros(len(lines), "S1")))
        user, item = users.encode(lines, cells["user_id"]), items.encode(lines, cells["item_id"])
        value, micros = values.encode(lines, cells["rating"]), _micros(fields, lines, cells.get("timestamp"))
        good = (domain | user | item | value | micros) >= 0
        if scales is not None:
            for row in _off_scale(
                [scales[name] for name in domains.parsed], values.parsed, domain, value, good
            ):
                name, good[row] = domains.parsed[domain[row]], False
                problem = "rating: {:g} is outside {:g} to {:g}".format(
                    values.parsed[value[row]], *scales[name]
                )
                table.refuse(lines[row], ValueError(f"{problem}, the scale of {name}"))
        columns: list[NDArray[Any]] = [domain, user, item, value, micros]
        for part, column in zip(parts, columns, strict=True):
            part.append(column[good])
    table.finish()
    domain, user, item, value, micros = (np.concatenate(parts.pop(0)) for _ in range(len(parts)))
    ratings = np.array(values.parsed, np.float64)[value]
    coded = Coded(domains.parsed, domain), Coded(users.parsed, user), Coded(items.parsed, item)
    return RatingFile(*coded, ratings, micros, table.refused, table.ignored)


def _off_scale(
    scales: list[tuple[float, float]],
    values: list[float],
    domain: NDArray[np.int32],
    value: NDArray[np.int32],
    good: NDArray[np.bool_],
) -> NDArray[np.intp]:
    """Return the good rows whose value is outside the scale of their domain."""
    rows = np.flatnonzero(good)
    lowest, highest = np.array(scales).reshape(-1, 2)[domain[rows]].T
    ratings = np.array(values)[value[rows]]
    return rows[(ratings < lowest) | (ratings > highest)]


def _rating(fields: Fields, large: bool, text: str) -> float:
    rating = fields.number("rating", text, large=large)
    if rating is None or not math.isfinite(rating):
        raise ValueError(f"rating: {quote(text)} is not a number" if text else "rating: must not be empty")
    return rating


def _micros(fields: Fields, lines: Sequence[int], cells: Cells | None) -> NDArray[np.int64]:
    """Return the rows' timestamps, with -1 for a bad one."""
    if cells is None:
        return np.zeros(len(lines), np.int64)
    if (
        fields.table.options.dates != "excel"
        and (plain := plain_micros(cells, fields.times.latest)) is not None
    ):
        return plain
    micros = []
    for line, cell in zip(lines, as_strings(cells), strict=True):
        try:
            micros.append(fields.micros(fields.table.text("timestamp", cell)))
        except BAD_CELL as problem:
            fields.table.refuse(line, problem)
            micros.append(-1)
    return np.array(micros, np.int64)
