"""Fitting the weights of `blend` to the hidden likes, by penalised softmax likelihood."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from cdgrs_domain.training.likelihood import Likelihood
from cdgrs_domain.training.priors import WeightPrior, precision
from cdgrs_domain.training.trials import Trial


class CalibrationSettings(NamedTuple):
    top_length: int = 30
    """People read only the top of a list. So a like among a user's best so many items counts again, …"""
    top_credit: float = 30.0
    """… so many times over, against those items alone."""
    rounds: int = 2
    """How many times those best items are chosen, each time by the weights so far."""
    batch_trials: int = 256
    """Trials are worked on so many at a time, which keeps temporary arrays small."""
    steps: int = 20
    """The most steps of Newton's method."""
    least_curvature: float = 1e-2
    """No direction counts as flatter than this in one of its steps."""
    tolerance: float = 0.2
    """It stops when a step promises less than this, in log likelihood."""


SETTINGS = CalibrationSettings()


def calibrate(trials: Sequence[Trial], prior: WeightPrior) -> np.ndarray:
    """Return a table of weights. The fewer the trials, the nearer it stays to the prior."""
    weights = prior.centre
    if not trials:
        return weights
    size = SETTINGS.batch_trials
    whole = [Likelihood.of(trials[start : start + size]) for start in range(0, len(trials), size)]
    pull = precision(np.concatenate([batch.variances() for batch in whole]).mean(axis=0))
    weights = _maximise(whole, prior, pull, weights)
    for _ in range(SETTINGS.rounds):
        top = [batch.near_the_top(weights, SETTINGS.top_length, SETTINGS.top_credit) for batch in whole]
        weights = _maximise(whole + top, prior, pull, weights)
    return weights


def _maximise(
    parts: Sequence[Likelihood], prior: WeightPrior, pull: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Minimise −Σ log likelihood + ½ dᵀ · pull · d in bounds, by Newton's method. d is weights − centre."""

    def loss_at(weights: np.ndarray) -> float:
        away = (weights - prior.centre).ravel()
        return away @ pull @ away / 2 - sum(part.by_user(weights).sum() for part in parts)

    loss = loss_at(weights)
    for _ in range(SETTINGS.steps):
        gradient, hessian = pull @ (weights - prior.centre).ravel(), pull
        for part_gradient, part_hessian in (part.derivatives(weights) for part in parts):
            gradient, hessian = gradient + part_gradient, hessian + part_hessian
        step = _bounded_step(
            gradient, hessian, (prior.least - weights).ravel(), (prior.most - weights).ravel()
        )
        while -gradient @ step > SETTINGS.tolerance:
            if (lower := loss_at(moved := weights + step.reshape(weights.shape))) < loss:
                weights, loss = moved, lower
                break
            step /= 2
        else:
            break
    return weights


def _bounded_step(
    gradient: np.ndarray, hessian: np.ndarray, least: np.ndarray, most: np.ndarray
) -> np.ndarray:
    """Minimise gᵀs + ½ sᵀHs within bounds. With H = V Λ Vᵀ, that is the least |Λ^½ Vᵀs + Λ^-½ Vᵀg|."""
    values, vectors = linalg.eigh(hessian)
    roots = np.sqrt(np.maximum(values, SETTINGS.least_curvature))
    return optimize.lsq_linear((vectors * roots).T, -(gradient @ vectors) / roots, (least, most), "bvls").x
