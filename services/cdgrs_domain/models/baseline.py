"""The ratings to expect from an item's quality and a user's generosity alone."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.user_context import RATED, RESIDUAL, Sources
from cdgrs_domain.data.matrix import Matrix, of_rows
from cdgrs_domain.models.base import Pairs, UserBatch
from cdgrs_domain.models.outside import OutsideRatings


class BaselineSettings(NamedTuple):
    mean: float = 0.7
    """The mean rating to expect of a domain, in units of its scale."""
    mean_shrink: int = 5
    """How many ratings that is worth."""
    outside_mean_shrink: int = 30
    """How many the mean of a catalogue's outside ratings is worth, in its place."""
    item_shrink: int = 2
    """How many ratings the bias of items with as many ratings is worth, beside an item's own."""
    user_shrink: int = 10
    """How many ratings a user's bias in other domains is worth, beside their own here."""
    remote_shrink: int = 7
    """How many average ratings are added to those in the other domains."""
    carry: float = 0.8
    """How much of a user's bias in another domain counts here, until that is fitted."""
    most_carry: float = 1.5
    """The most that a fit may make of it."""
    carry_penalty: float = 0.2
    """The pull of that fit toward `carry`."""
    trend_penalty: float = 10.0
    """The pull toward no trend of items' bias with their number of ratings."""


SETTINGS = BaselineSettings()


class Baseline:
    """Domain mean + item bias + user bias.

    An item's bias is shrunk toward that of items with as many ratings, and a user's toward theirs in
    other domains. Outside ratings give the mean and the items' biases a start.

    `leniency` is for each item the sum of its raters' biases at the last refresh, so that an item is
    not taken for good because generous people rated it. `carry` is how much of each source's bias counts.
    """

    def __init__(
        self, matrix: Matrix, leniency: np.ndarray, carry: Mapping[str, float], listings: np.ndarray | None
    ) -> None:
        self.outside = outside = None if listings is None else OutsideRatings.of(listings, SETTINGS.mean)
        counts = np.append(matrix.items.counts, 0)  # The last is for the row -1.
        imagined, sums, first_mean = SETTINGS.mean_shrink, matrix.items.sums, SETTINGS.mean
        starts: np.ndarray | float = 0.0
        shrink: np.ndarray | float = SETTINGS.item_shrink
        if outside:
            sums, first_mean = sums - matrix.items.counts * outside.biases, outside.mean
            imagined = SETTINGS.outside_mean_shrink
            starts, shrink = np.append(outside.biases, 0), shrink + np.append(outside.worth, 0)
        self.mean = float(sums.sum() + imagined * first_mean) / int(counts.sum() + imagined)
        # excess_i = Σ_u (r_ui − mean − start_i − bias_u)
        excess = (np.append(sums - leniency, 0) - counts * self.mean) * (counts > 0)
        # expected_i = a + b · log(1 + n_i), by ridge regression of the items' mean excess
        trend = np.array([np.ones(len(counts)), np.log1p(np.maximum(counts, 1))])
        fitted = trend / (counts + SETTINGS.item_shrink)
        expected = (
            np.linalg.solve(fitted * counts @ trend.T + SETTINGS.trend_penalty * np.eye(2), fitted @ excess)
            @ trend
        )
        # usual_i = mean + start_i + (excess_i + shrink_i · expected_i) / (n_i + shrink_i)
        self._usual = (self.mean + starts + (excess + shrink * expected) / (counts + shrink)).astype(
            np.float32
        )
        self.usual = self._usual[:-1]
        self._carry = carry

    def at(self, items: np.ndarray) -> np.ndarray:
        """Return the rating that an average user would give."""
        return self._usual.take(items)

    def residual_sums(self, matrix: Matrix, rows: np.ndarray) -> np.ndarray:
        """Return for each user the sum of their ratings less the items' usual ones."""
        return _residual_sums(matrix, rows, self._usual)

    def user_biases(self, matrix: Matrix, people: UserBatch) -> np.ndarray:
        sources = people.context.sources
        expected = np.dot(
            [self._carry.get(name, SETTINGS.carry) for name in sources.names], remote_biases(sources)
        )
        counts = of_rows(matrix.users.counts, people.rows)
        # bias_u = (Σ_i (r_ui − usual_i) + shrink · expected_u) / (n_u + shrink)
        return (self.residual_sums(matrix, people.rows) + SETTINGS.user_shrink * expected) / (
            counts + SETTINGS.user_shrink
        )

    def predict(self, matrix: Matrix, people: UserBatch, pairs: Pairs) -> np.ndarray:
        return self.at(pairs.items) + pairs.spread(self.user_biases(matrix, people))


def remote_biases(sources: Sources) -> np.ndarray:
    """Return sources × users: each source's part of a user's shrunk bias over all of them."""
    return sources.features[:, :, RESIDUAL] / (
        sources.features[:, :, RATED].sum(axis=0) + SETTINGS.remote_shrink
    )


def fit_leniency(matrix: Matrix, listings: np.ndarray | None = None) -> np.ndarray:
    """Return for each item the sum of its raters' biases."""
    rated = matrix.compressed()
    rated.data = (rated.data >= 0).astype(np.float32)
    residuals = Baseline(matrix, np.zeros(matrix.n_items), {}, listings).residual_sums(
        matrix, np.arange(matrix.n_users)
    )
    return rated.T @ (residuals / (matrix.users.counts + SETTINGS.user_shrink)).astype(np.float32)


def fit_carry(
    matrix: Matrix, leniency: np.ndarray, sources: Sources, listings: np.ndarray
) -> dict[str, float]:
    """Regress users' bias here on their bias in each source. A source that tells nothing gets 0."""
    counts = matrix.users.counts
    residuals = Baseline(matrix, leniency, {}, listings).residual_sums(matrix, np.arange(matrix.n_users))
    remote = remote_biases(sources).astype(np.float64)
    # carry = (X C Xᵀ + λI)⁻¹ (X C y + λ · default), with C_u = n_u / (n_u + shrink) and y the mean residual
    gram = (remote * (counts / (counts + SETTINGS.user_shrink))) @ remote.T + SETTINGS.carry_penalty * np.eye(
        len(remote)
    )
    carry = np.linalg.solve(
        gram, remote @ (residuals / (counts + SETTINGS.user_shrink)) + SETTINGS.carry_penalty * SETTINGS.carry
    )
    return dict(zip(sources.names, carry.clip(0, SETTINGS.most_carry).tolist(), strict=True))


@njit(cache=True, nogil=True)
def _residual_sums(matrix: Matrix, rows: np.ndarray, usual: np.ndarray) -> np.ndarray:
    lines, sums = matrix.by_user, np.zeros(len(rows), np.float32)
    for n, row in enumerate(rows):
        if row >= 0:
            for place in range(lines.start[row], lines.start[row] + lines.length[row]):
                if lines.values[place] >= 0:
                    sums[n] += lines.values[place] - usual[lines.indices[place]]
    return sums
