"""A domain as its models read it, whether to answer a query or to be calibrated."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.topics import TopicSpace


class ItemMap(NamedTuple):
    """A fit numbers items in its own way. In either direction, an item that the other side lacks is -1."""

    to_rows: np.ndarray
    to_fit: np.ndarray


@dataclass(frozen=True)
class DomainState:
    """Members' own ratings are read live. The rest is taken once, and holds while no item is added."""

    ratings: Ratings
    scale: Scale
    baseline: Baseline
    item_map: ItemMap
    new: np.ndarray  # for each item, whether it arrived lately
    embedding: Embedding | None = None
    topics: TopicSpace | None = None

    @classmethod
    def unfitted(cls, ratings: Ratings, scale: Scale) -> "DomainState":
        """Return the state before a first refresh."""
        n_items = ratings.matrix.n_items
        baseline = Baseline(ratings.matrix, np.zeros(n_items), {})
        item_map = ItemMap(np.zeros(0, np.int64), np.full(n_items, -1))
        return cls(ratings, scale, baseline, item_map, np.zeros(n_items, bool))
