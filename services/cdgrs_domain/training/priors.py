"""What calibration believes of the weights before it has seen a hidden like."""

from typing import NamedTuple, Self

import numpy as np

from cdgrs_domain.models.blend.signals.table import SIGNALS
from cdgrs_domain.models.blend.weights import weight_table


class PriorSettings(NamedTuple):
    half_grown_likes: float = 8.0
    """A domain is half grown when the item that a random like goes to has so many that are not hidden."""
    penalty: float = 4000.0
    """The pull toward the priors, on signals scaled to unit variance."""
    least_penalty: float = 1e-2
    """The pull on a signal that hardly varies."""


SETTINGS = PriorSettings()


class WeightPrior(NamedTuple):
    """The centre of a normal distribution over tables of weights, and its bounds. Each is such a table."""

    centre: np.ndarray
    least: np.ndarray
    most: np.ndarray

    @classmethod
    def of(cls, likes: np.ndarray) -> Self:
        """Return it for a domain whose items have so many likes each.

        Signals that rest on who else likes an item are noise while few do, so they have to earn their weight.
        """
        # grown = k² / (k² + h²), where k = Σ likes² / Σ likes
        typical = np.average(likes, weights=likes) if likes.any() else 0.0
        grown = typical**2 / (typical**2 + SETTINGS.half_grown_likes**2)
        young = np.array([signal.family.young_share if signal.family else 1 for signal in SIGNALS])
        shares, priors = young + (1 - young) * grown, weight_table({})
        least, most = np.array([(signal.least, signal.most) for signal in SIGNALS]).T
        return cls(*np.broadcast_arrays(shares * priors, shares * least, most))


def precision(variances: np.ndarray) -> np.ndarray:
    """Return the inverse covariance of the flattened table, given each signal's variance over items."""
    priors = weight_table({}).astype(np.float64)
    # Σ = diag(1 / penalty) + Σ_f spread_f² · p_f p_fᵀ, where p_f has the priors of family f and zeros
    covariance = np.diag(1 / np.tile(SETTINGS.penalty * variances + SETTINGS.least_penalty, len(priors)))
    for family in dict.fromkeys(signal.family for signal in SIGNALS if signal.family):
        own = (priors * [signal.family == family for signal in SIGNALS]).ravel()
        covariance += family.spread**2 * np.outer(own, own)
    return np.linalg.inv(covariance)
