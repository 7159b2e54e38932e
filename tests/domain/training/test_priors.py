"""The weights that calibration starts from."""

import numpy as np

from cdgrs_domain.models.blend.signals.nearness import SCALES_KM
from cdgrs_domain.models.blend.signals.popularity import LIKED
from cdgrs_domain.models.blend.signals.taste import NICHE, TASTE
from cdgrs_domain.models.blend.weights import COLUMN, weight_table
from cdgrs_domain.training.priors import WeightPrior, precision


def test_taste_earns_its_weight_as_items_get_likes_and_popularity_and_nearness_need_not():
    centres = [WeightPrior.of(np.full(50, likes)).centre for likes in (0, 2, 10, 1000)]
    tastes = [centre[1, COLUMN[TASTE]] for centre in centres]
    assert 0 < tastes[0] < tastes[1] < tastes[2] < tastes[3]
    np.testing.assert_allclose(centres[-1], weight_table({}), rtol=1e-3)
    for signal in (LIKED, *SCALES_KM):
        np.testing.assert_allclose(centres[0][:, COLUMN[signal]], signal.prior, rtol=1e-6)


def test_scaling_a_family_together_costs_less_than_scaling_its_signals_apart():
    pull, priors = precision(np.ones(len(COLUMN))), weight_table({})

    def cost(taste, niche):
        change = np.zeros_like(priors)
        change[:, COLUMN[TASTE]], change[:, COLUMN[NICHE]] = taste, niche
        return (away := (change * priors).ravel()) @ pull @ away

    assert 100 * cost(0.5, 0.5) < cost(0.5, -0.5)
