"""A domain's data at one moment, in an order that does not depend on how it was written or loaded."""

from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from cdgrs_domain.data.dataset import Dataset
from cdgrs_domain.data.matrix import Matrix, build
from cdgrs_domain.data.outings import Outing
from cdgrs_domain.data.traits import Traits


class Snapshot(NamedTuple):
    """Users are in order of key, and items in order of id."""

    matrix: Matrix
    item_ids: list[str]
    texts: list[str]
    arrivals: np.ndarray
    traits: Traits
    outings: list[Outing]

    @classmethod
    def of(cls, dataset: Dataset, arrivals: np.ndarray | None = None) -> Self:
        """`arrivals` has a time for each of the dataset's items. Without it, none counts as new."""
        matrix, catalogue = dataset.ratings.matrix, dataset.catalogue
        users = np.flatnonzero(matrix.by_user.length)
        items = np.delete(np.arange(len(catalogue)), dataset.vacant())
        users = users[np.argsort(matrix.user_keys[users])]
        items = items[np.argsort(catalogue.ids.ranks[items])]
        places = np.zeros(len(catalogue), np.int32)
        places[items] = np.arange(len(items))
        offsets, rated, values = matrix.by_user.entries(users)
        cells = sparse.csr_array((values, places[rated], offsets), (len(users), len(items)))
        return cls(
            build(cells, matrix.user_keys[users], places[items]),
            [catalogue.ids.ids[row] for row in items.tolist()],
            [catalogue.details[row].text if row in catalogue.details else "" for row in items.tolist()],
            np.zeros(len(items)) if arrivals is None else arrivals[items],
            catalogue.traits().of_items(items),
            dataset.outings.listed(places),
        )

    @property
    def has_text(self) -> np.ndarray:
        return np.array([text != "" for text in self.texts], bool)
