"""Running the search's kernels once on a toy day.

`python -m cdgrs_aggregator.planning.precompile` fills numba's cache, so that a first plan only loads from it.
"""

import numpy as np

from cdgrs.candidates import BeginTimes, Candidates
from cdgrs_aggregator.planning.day import Day, Window
from cdgrs_aggregator.planning.search import find_plans


def load_kernels() -> None:
    places, zeros, begins = np.arange(1, 5, dtype=np.uint64), np.zeros(4), BeginTimes.throughout(4, 0, 9)
    stop = Candidates(
        places, places, np.zeros((4, 3)), zeros, zeros, np.ones((4, 2), np.float32), begins, begins
    )
    find_plans(Day([stop] * 2, [1, 1], [Window(0, 9)] * 2, np.ones(2), 1.0, 1.0), 2)


if __name__ == "__main__":
    load_kernels()
