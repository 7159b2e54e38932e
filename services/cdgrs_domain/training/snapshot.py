"""A copy of a domain that later writes leave alone, in an order that is the same on every replica."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.lines import Lines
from cdgrs_domain.data.matrix import Matrix, build
from cdgrs_domain.serving.domain import Domain


class Snapshot(NamedTuple):
    """Users are in order of key, and items in order of id."""

    matrix: Matrix
    item_ids: list[str]
    texts: list[str]
    arrivals: np.ndarray

    @property
    def has_text(self) -> np.ndarray:
        return np.array([text != "" for text in self.texts], bool)


class Copy(NamedTuple):
    """The least that must be copied while writes are held off; the rest can be done in a thread."""

    lines: Lines
    user_keys: np.ndarray
    present: np.ndarray
    ranks: np.ndarray
    item_ids: list[str]
    details: dict[int, Details]
    arrivals: np.ndarray

    @classmethod
    def of(cls, domain: Domain) -> "Copy":
        matrix, catalogue = domain.ratings.matrix, domain.catalogue
        lines, present = Lines(*map(np.copy, matrix.by_user)), catalogue.listed | (matrix.by_item.length > 0)
        return cls(
            lines,
            matrix.user_keys,
            present,
            catalogue.ids.ranks,
            catalogue.ids.ids[:],
            catalogue.details.copy(),
            domain.view().arrivals,
        )

    def snapshot(self) -> Snapshot:
        users, items = np.flatnonzero(self.lines.length), np.flatnonzero(self.present)
        users, items = users[np.argsort(self.user_keys[users])], items[np.argsort(self.ranks[items])]
        places = np.zeros(len(self.present), np.int32)
        places[items] = np.arange(len(items))
        offsets, rated, values = self.lines.entries(users)
        cells = sparse.csr_array((values, places[rated], offsets), (len(users), len(items)))
        return Snapshot(
            build(cells, self.user_keys[users], places[items]),
            [self.item_ids[row] for row in items.tolist()],
            [self.details[row].text if row in self.details else "" for row in items.tolist()],
            self.arrivals[items],
        )
