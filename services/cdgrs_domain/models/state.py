"""A domain as its models read it, whether to answer a query or to be calibrated."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.traits import Traits
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.ctr import TopicSpace
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.sparse_vector import places_of


class ItemMap(NamedTuple):
    """A fit numbers items in its own way. In either direction, an item that the other side lacks is -1."""

    to_rows: np.ndarray
    to_fit: np.ndarray

    def among(self, fit_items: np.ndarray) -> np.ndarray:
        """Return each row's place among some of the fit's items, or -1."""
        return places_of(self.to_rows[fit_items], len(self.to_fit))


@dataclass(frozen=True)
class DomainState:
    """Members' own ratings are read live. The rest is taken once, and holds while no item is added."""

    ratings: Ratings
    scale: Scale
    traits: Traits
    baseline: Baseline
    item_map: ItemMap
    vacant: np.ndarray  # the rows that no longer stand for an item
    new: np.ndarray  # for each item, whether it arrived lately
    embedding: Embedding | None = None
    topics: TopicSpace | None = None

    def mean_over_items(self, by_row: np.ndarray) -> float:
        """Return the mean of a value for each row, without the vacant ones."""
        return float(by_row.sum(dtype=float) - by_row[self.vacant].sum()) / max(
            len(by_row) - len(self.vacant), 1
        )

    @cached_property
    def ratings_per_item(self) -> float:
        """How many people have rated or visited the mean item."""
        return self.mean_over_items(self.ratings.matrix.by_item.length)

    @cached_property
    def tag_sizes(self) -> np.ndarray:
        """How many items have each tag."""
        return np.bincount(self.traits.tags.indices, minlength=self.traits.tags.shape[1])

    @classmethod
    def unfitted(cls, ratings: Ratings, scale: Scale, traits: Traits, vacant: np.ndarray) -> "DomainState":
        """Return the state before a first refresh."""
        n_items = ratings.matrix.n_items
        baseline = Baseline(ratings.matrix, np.zeros(n_items), {}, traits.listings)
        item_map = ItemMap(np.zeros(0, np.int64), np.full(n_items, -1))
        return cls(ratings, scale, traits, baseline, item_map, vacant, np.zeros(n_items, bool))
