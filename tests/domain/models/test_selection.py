import numpy as np
import pytest

from cdgrs_domain.models.selection import best, largest_positive


@pytest.mark.parametrize("seed", range(30))
def test_selection_agrees_with_a_full_sort_however_many_values_tie(seed):
    rng = np.random.default_rng(seed)
    size, k = rng.integers(0, 3000), rng.integers(1, 250)
    values = (rng.normal(size=size) ** 3).round(rng.integers(0, 5)).astype(np.float32)
    likes, ids = rng.integers(0, 3, size), rng.permutation(size)
    candidates = np.flatnonzero(rng.random(size) < 0.7)

    positive = [n for n in np.argsort(-values, kind="stable") if values[n] > 0]
    assert largest_positive(values, k).tolist() == sorted(positive[:k])
    ordered = sorted(candidates, key=lambda n: (values[n], likes[n], ids[n]), reverse=True)
    assert best(np.isin(np.arange(size), candidates), [values, likes, ids], k).tolist() == ordered[:k]
