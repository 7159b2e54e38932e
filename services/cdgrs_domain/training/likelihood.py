"""How likely a table of weights makes the hidden likes of many trials, with its derivatives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdgrs_domain.training.trials import Trial


class Likelihood(NamedTuple):
    """The trials' arrays, stacked."""

    signals: np.ndarray
    offsets: np.ndarray
    targets: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Likelihood":
        return cls(*(np.array([getattr(trial, field) for trial in trials]) for field in cls._fields))

    def log_chances(self, weights: np.ndarray) -> np.ndarray:
        """Return users × candidates: log softmax(w · signals + offsets)."""
        own = (self.shares @ weights).astype(np.float32)
        logits = (own[:, None] @ self.signals)[:, 0] + self.offsets
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))

    def by_user(self, weights: np.ndarray) -> np.ndarray:
        """Return each user's Σ target · log chance."""
        log_chances = np.where(self.targets > 0, self.log_chances(weights), 0)
        return (self.targets * log_chances).sum(axis=1, dtype=np.float64)

    def derivatives(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient and the Hessian of the negative log likelihood, by the flattened table."""
        chances, masses = np.exp(self.log_chances(weights)), self.targets.sum(axis=1, keepdims=True)
        # For one user, with x̄ = Σ p·x: g = Σ target · (x̄ − x), and H = Σ target · Σ p·(x − x̄)(x − x̄)ᵀ.
        centred = self.signals - self.signals @ chances[:, :, None]
        gradients = -(centred @ self.targets[:, :, None])[:, :, 0]
        centred *= np.sqrt(chances * masses)[:, None]
        hessians, shares = centred @ centred.transpose(0, 2, 1), self.shares.astype(np.float64)
        hessian = np.einsum("ua,ub,ust->asbt", shares, shares, hessians, optimize=True)
        return (shares.T @ gradients).ravel(), hessian.reshape(weights.size, weights.size)

    def variances(self) -> np.ndarray:
        """Return users × signals: each signal's variance over the user's candidates."""
        return self.signals.var(axis=2, where=np.isfinite(self.offsets)[:, None])

    def near_the_top(self, weights: np.ndarray, length: int, credit: float) -> "Likelihood":
        """Return the likelihood of a like given that it is among the user's best few, by some weights."""
        ranked = np.where(self.offsets == 0, self.log_chances(weights), -np.inf)
        top = np.argpartition(-ranked, length, axis=1)[:, :length]
        targets = np.take_along_axis(self.targets, top, axis=1)
        users = np.flatnonzero(targets.any(axis=1))
        offsets = np.where(np.take_along_axis(self.offsets, top, axis=1) == 0, np.float32(0), -np.inf)
        signals = np.take_along_axis(self.signals, top[:, None], axis=2)
        return Likelihood(signals[users], offsets[users], credit * targets[users], self.shares[users])
