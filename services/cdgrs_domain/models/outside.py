"""Outside ratings, as evidence of an item's quality."""

from typing import NamedTuple, Self

import numpy as np

from cdgrs_domain.data.listings import RATING, VOTES


class OutsideSettings(NamedTuple):
    vote_shrink: float = 15.0
    """So many votes of the catalogue's mean rating are added to each item's."""
    assumed_votes: float = 15.0
    """The votes behind a rating that comes without a count."""
    mean_shrink: float = 5.0
    """So many items with the rating to expect of any domain are added to that mean."""
    worth: float = 6.0
    """How many ratings of our own users a rating with very many votes is worth."""


SETTINGS = OutsideSettings()


class OutsideRatings(NamedTuple):
    """In units of the scale. An item without a rating has 0 in both arrays: it is a usual one."""

    mean: float
    biases: np.ndarray
    worth: np.ndarray

    @classmethod
    def of(cls, listings: np.ndarray, expected_mean: float) -> Self | None:
        """Return None for a catalogue without any."""
        rated = np.flatnonzero(~np.isnan(listings[:, RATING]))
        if not len(rated):
            return None
        ratings = listings[rated, RATING]
        votes = np.nan_to_num(listings[rated, VOTES], nan=SETTINGS.assumed_votes)
        # c_i = v_i / (v_i + shrink), and bias_i = c_i · (r_i − mean)
        confidence = votes / (votes + SETTINGS.vote_shrink)
        mean = float(confidence @ ratings + SETTINGS.mean_shrink * expected_mean) / float(
            confidence.sum() + SETTINGS.mean_shrink
        )
        biases, worth = np.zeros((2, len(listings)))
        biases[rated], worth[rated] = confidence * (ratings - mean), confidence * SETTINGS.worth
        return cls(mean, biases, worth)
