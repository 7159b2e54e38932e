import numpy as np

from cdgrs_domain.data import geography
from cdgrs_domain.serving.candidates.sample import along_curve, sample


def test_the_curve_keeps_towns_together_and_does_not_depend_on_the_order_of_rows():
    rng = np.random.default_rng(0)
    towns = rng.integers(3, size=600)
    positions = (
        np.array([(60.2, 24.9), (35.7, 139.7), (33.4, -112.1)])[towns] + rng.integers(3, size=(600, 2)) / 1e3
    )
    points, ranks = np.array([geography.point(*at) for at in positions]), rng.permutation(600)
    order, shuffled = along_curve(points, ranks), rng.permutation(600)
    assert np.count_nonzero(np.diff(towns[order])) == 2
    assert (shuffled[along_curve(points[shuffled], ranks[shuffled])] == order).all()


def test_a_sample_has_a_quiet_member_s_favourite_and_the_best_and_cheapest_of_a_poor_neighbourhood():
    loud, quiet, prices = np.linspace(1, 0, 5_000), np.zeros(5_000), np.full(5_000, 9.0)
    quiet[3_333], loud[4_990], prices[4_995] = 1e-6, 0.01, 1
    picks = sample([loud, quiet], np.array([0.9, 0.1]), prices, 300)
    assert {0, 3_333, 4_990, 4_995} <= set(picks.tolist())
    assert len(picks) <= 400
