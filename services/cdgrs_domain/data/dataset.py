"""A domain's data in memory: its scale, ratings, outings and catalogue."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.catalogue import Catalogue, Details
from cdgrs_domain.data.digest import digest
from cdgrs_domain.data.outings import Outings
from cdgrs_domain.data.ratings import History, Ratings
from cdgrs_domain.data.scale import Scale


class StoredItem(NamedTuple):
    """All that is stored about an item."""

    details: Details | None
    hidden: bool
    deleted: bool


class Dataset:
    """What serving and training both start from. `digest` is equal wherever the ratings are."""

    def __init__(self, name: str, for_queries: bool = True) -> None:
        self.name = name
        self.scale = Scale()
        self.ratings = Ratings()
        self.outings = Outings()
        self.catalogue = Catalogue(for_queries)
        self.digest = 0

    def update(self, entries: Mapping[int, StoredItem], histories: Mapping[int, History]) -> None:
        """Apply changes to items, by row, and to users, by key."""
        self.catalogue.settle()
        for row, entry in entries.items():
            self.catalogue.put(row, *entry)
        self.ratings.grow(len(self.catalogue))
        if not histories:
            return
        keys = np.fromiter(histories, np.uint64, len(histories))
        self._toggle_digest(keys)
        self.ratings.update(histories, self.catalogue.ids.ranks)
        self._toggle_digest(keys)
        self.outings.update({key: history.shared_visits for key, history in histories.items()})

    def present(self) -> np.ndarray:
        """Return which items exist: those in the catalogue, or rated or visited and not deleted."""
        return self.catalogue.listed | ((self.ratings.matrix.by_item.length > 0) & ~self.catalogue.deleted)

    def vacant(self) -> np.ndarray:
        """Return the rows of items that are gone from both catalogue and ratings.

        Models must pass over them: a replica that starts later may have no such row at all.
        """
        return np.flatnonzero(~self.catalogue.listed & (self.ratings.matrix.by_item.length == 0))

    def _toggle_digest(self, keys: np.ndarray) -> None:
        rows = self.ratings.users.rows(keys)
        self.digest ^= int(digest(self.ratings.matrix, self.catalogue.ids.keys, rows[rows >= 0]))
