import numpy as np
import pytest
from scipy import stats

from cdgrs_gateway.choices.intervals import rank_interval, share_interval


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (1, 1), (0, 40), (3, 10), (40, 40), (517, 9000)])
def test_a_share_has_wilsons_interval(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci(method="wilson")
    assert share_interval(hits / trials, trials) == pytest.approx((hits / trials, *expected), abs=1e-6)


@pytest.mark.parametrize("count", [5, 6, 30, 2000])
def test_a_mean_rank_has_students_interval(count):
    ranks = np.random.default_rng(count).integers(5, 12, count)
    expected = stats.ttest_1samp(ranks, 0).confidence_interval()
    found = rank_interval(count, int(ranks.sum()), int((ranks**2).sum()))
    assert found == pytest.approx((ranks.mean(), *expected), abs=0.01)


def test_a_few_ranks_have_no_interval():
    assert rank_interval(2, 2, 2) == (1, None, None)
