"""The ratings under evaluation, as arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from cdgrs import limits
from cdgrs.client import RatingColumns
from cdgrs.errors import invalid
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.ratings import read_ratings
from cdgrs_cli.terminal import note


@dataclass(frozen=True)
class DomainRatings:
    """One domain's ratings. Ids are arrays of Python strings."""

    users: np.ndarray
    items: np.ndarray
    values: np.ndarray
    micros: np.ndarray  # 0 where the time is unknown.

    @classmethod
    def of(cls, batches: Iterable[RatingColumns]) -> Self:
        """Keep one rating for each user and item, as a cluster does: the newest, else the last."""
        rows: dict[tuple[str, str], tuple[float, int]] = {}
        for batch in batches:
            times = batch.timestamp_micros or [0] * len(batch.ratings)
            for user, item, value, time in zip(
                batch.user_ids, batch.item_ids, batch.ratings, times, strict=True
            ):
                earlier = rows.get((user, item))
                if earlier is None or (time or np.inf) >= (earlier[1] or np.inf):
                    rows[user, item] = value, time
        return cls(
            np.array([user for user, _ in rows], object),
            np.array([item for _, item in rows], object),
            np.array([value for value, _ in rows.values()], float),
            np.array([time for _, time in rows.values()], np.int64),
        )

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: np.ndarray | slice) -> "DomainRatings":
        return DomainRatings(self.users[rows], self.items[rows], self.values[rows], self.micros[rows])

    def scale(self, given: tuple[float, float] | None) -> tuple[float, float]:
        """Return the given scale if it holds every rating. Without one: from 1, or lower, to the highest."""
        lowest, highest = float(self.values.min()), float(self.values.max())
        if given and not given[0] <= lowest <= highest <= given[1]:
            raise invalid("scale", f"the file has ratings from {lowest:g} to {highest:g}")
        return given or (min(lowest, 1, highest - 1), highest)

    def by(self, users: set[str]) -> np.ndarray:
        """Say for each rating whether one of these users gave it."""
        return np.fromiter((user in users for user in self.users), bool, len(self))

    def batches(self) -> Iterator[RatingColumns]:
        """Yield batches that fit a message, even if every id has the greatest length."""
        size = limits.MESSAGE_BYTES // (2 * limits.ID_BYTES + 64)
        for start in range(0, len(self), size):
            part = self[start : start + size]
            yield RatingColumns(
                user_ids=part.users.tolist(),
                item_ids=part.items.tolist(),
                ratings=part.values.tolist(),
                timestamp_micros=part.micros.tolist(),
            )


def read_by_domain(path: Path, options: ReadOptions) -> dict[str, DomainRatings]:
    """Return a file's ratings, for each domain that has any."""
    rows = read_ratings(path, options)
    if rows.refused:
        note(f"Left out {rows.refused} bad rows.")
    domains = {name: DomainRatings.of(rows.batches(name)) for name in sorted(rows.domains.names)}
    return {name: ratings for name, ratings in domains.items() if len(ratings)}
