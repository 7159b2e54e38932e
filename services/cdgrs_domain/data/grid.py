"""Which items lie near a point."""

import math
from array import array
from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np

from cdgrs_domain.data.geography import EARTH_RADIUS_KM

_CELL_KM = 2.0
_MOST_CELLS = 5_000  # Past this, looking them up costs more than it is likely to save.
_ROUNDING_KM = 1e-6

_Cell = tuple[int, ...] | None


class Grid:
    """Items by the cube of space that they are in, so no meridian or pole is special.

    Points are unit vectors. Items without a position are not kept.
    """

    def __init__(self) -> None:
        self._rows: defaultdict[_Cell, array[int]] = defaultdict(partial(array, "i"))

    def move(self, row: int, old: np.ndarray, new: np.ndarray) -> None:
        """Either point may be unknown."""
        if (left := _cell(old)) == (entered := _cell(new)):
            return
        if left:
            rows = self._rows[left]
            del rows[(np.frombuffer(rows, np.int32) == row).argmax()]
            if not rows:
                del self._rows[left]
        if entered:
            self._rows[entered].append(row)

    def around(self, points: np.ndarray, km: float) -> np.ndarray | None:
        """Return the rows that may be so near to all of some points, or None if the area is too large."""
        # A chord is shorter than its arc, and no longer than the diameter.
        centres, reach = points * EARTH_RADIUS_KM, min(km, 2 * EARTH_RADIUS_KM) + _ROUNDING_KM
        corners = (centres.max(axis=0) - reach) // _CELL_KM, (centres.min(axis=0) + reach) // _CELL_KM
        sides = [(int(low), int(high) + 1) for low, high in zip(*corners, strict=True)]
        if math.prod(max(end - start, 1) for start, end in sides) > _MOST_CELLS:
            return None
        found = filter(None, map(self._rows.get, product(*(range(*side) for side in sides))))
        return np.frombuffer(b"".join(found), np.int32)


def _cell(point: np.ndarray) -> _Cell:
    axes = point.tolist()
    return None if math.isnan(axes[0]) else tuple(int(axis * EARTH_RADIUS_KM // _CELL_KM) for axis in axes)
