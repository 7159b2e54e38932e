"""What items are like, apart from their ratings, as the maths reads it."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Traits(NamedTuple):
    points: np.ndarray  # items × 3: unit vectors, NaN for an unknown position
    tags: sparse.csr_array  # items × tags: 1 where the item has the tag
    listings: np.ndarray  # items × the columns of data/listings.py

    def of_items(self, items: np.ndarray) -> "Traits":
        return Traits(self.points[items], self.tags[items], self.listings[items])
