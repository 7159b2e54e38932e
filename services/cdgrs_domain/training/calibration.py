"""Fitting the weights of `blend` to the hidden likes, by penalised softmax likelihood."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs.user_context import UserContext
from cdgrs_domain.data.matrix import Matrix, is_like
from cdgrs_domain.models.base import Pairs, People
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.model import Blend, residuals
from cdgrs_domain.models.blend.settings import SETTINGS
from cdgrs_domain.models.blend.signals.base import Evidence, Sign
from cdgrs_domain.models.blend.weights import COLUMN, row_shares, weight_table
from cdgrs_domain.models.neighbours import covisit
from cdgrs_domain.training.holdout import HIDDEN_SHARE, HoldOut

LEAST_USERS = 50
_HEAD, _SAMPLED, _LIKES = 400, 100, 30
_PENALTY = 30.0
_BLOCK = 4096
_NEVER_AGAINST = [column for signal, column in COLUMN.items() if signal.sign is Sign.POSITIVE]
_IDEAL_GAINS = np.cumsum(1 / np.log2(np.arange(10) + 2))
_STAR_PENALTY = 2.0


class Trial(NamedTuple):
    """One held-out user's candidates: their signals, log weights as samples, and credit as hidden likes."""

    signals: np.ndarray
    offsets: np.ndarray
    targets: np.ndarray


def calibrate(
    train: Matrix,
    hidden: sparse.csr_array,
    held: HoldOut,
    context: UserContext,
    trial: Blend,
    has_text: np.ndarray,
) -> np.ndarray:
    """Return three rows of weights. `context` has a row for each of `held.users`.

    Cold and warm users are fitted apart. Too few of either leave the built-in weights as they are.
    """
    weights, random = weight_table({}), np.random.default_rng(0)
    # Lists are made of popular items and of those that their text lifts, so only those are candidates.
    by_popularity, findable = np.argsort(-train.items.likes, kind="stable"), has_text.copy()
    findable[by_popularity[:_HEAD]] |= train.by_item.length[by_popularity[:_HEAD]] > 0
    by_popularity = by_popularity[findable[by_popularity]]
    cold, warm = [], []
    for n, user in enumerate(held.users):
        part = slice(hidden.indptr[user], hidden.indptr[user + 1])
        likes = hidden.indices[part][is_like(hidden.data[part])]
        likes = random.permutation(likes[findable[likes]])[:_LIKES]
        if not len(likes):
            continue
        person = People(np.array([user]), context.only(n))
        evidence = Evidence(train, person)
        history = len(evidence.items)
        items, offsets = _candidates(by_popularity, likes, train.by_user.line(user)[0], random)
        # A warm user loses all of their likes of a hidden item, but only a share of their others.
        credit = np.where(held.hidden_items[likes], HIDDEN_SHARE if history else 1, 1)
        targets = np.zeros(len(items), np.float32)
        targets[: len(likes)] = credit / _IDEAL_GAINS[min(len(likes), 10) - 1]
        table = np.zeros((len(COLUMN), len(items)), np.float32)
        for reading in trial.read(evidence):
            table[COLUMN[reading.signal]] += reading.values.at(items)
        if history:
            warm.append(Trial(np.vstack([table, table * row_shares(history)[-1]]), offsets, targets))
        else:
            cold.append(Trial(table, offsets, targets))
    for trials, rows in ((cold, slice(0, 1)), (warm, slice(1, 3))):
        if len(trials) >= LEAST_USERS:
            weights[rows] = _maximise(trials, weights[rows].ravel().astype(np.float64)).reshape(
                -1, len(COLUMN)
            )
    weights[:2, _NEVER_AGAINST] = np.maximum(weights[:2, _NEVER_AGAINST], SETTINGS.least_weight)
    return weights


def _candidates(
    by_popularity: np.ndarray, likes: np.ndarray, seen: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the likes, the most popular items and a sample of the rest, with each one's log weight."""
    head, tail = by_popularity[:_HEAD], by_popularity[_HEAD:]
    sample = tail[random.integers(len(tail), size=_SAMPLED)] if len(tail) else tail
    items = np.concatenate([np.resize(likes, _LIKES), head, sample])
    offsets = np.zeros(len(items), np.float32)
    offsets[_LIKES + len(head) :] = np.log(max(len(tail), 1) / _SAMPLED)
    taken = np.zeros(max(by_popularity.max(), seen.max(initial=0)) + 1, bool)
    taken[likes] = taken[seen] = True
    offsets[len(likes) :][taken[items[len(likes) :]]] = -np.inf
    return items, offsets


def _maximise(trials: Sequence[Trial], prior: np.ndarray) -> np.ndarray:
    """Maximise Σ target · log softmax(w · signals) less a pull toward the prior, by Newton's method."""
    variances = np.array([trial.signals.var(axis=1) for trial in trials], np.float64).mean(axis=0)
    used = np.flatnonzero(variances > 1e-12)
    if not len(used):
        return prior
    offsets, targets = np.array([t.offsets for t in trials]), np.array([t.targets for t in trials])
    signals, penalty = np.empty((len(used), *targets.shape), np.float32), _PENALTY * variances[used] + 1e-3
    for n, trial in enumerate(trials):
        signals[:, n] = trial.signals[used]
    signals -= signals.mean(axis=2, keepdims=True)
    flat, masses = signals.reshape(len(used), -1), targets.sum(axis=1)
    observed = flat @ targets.ravel()

    best, least, moved = prior.copy(), np.inf, np.zeros(len(used))
    for _ in range(20):
        weights = prior[used] + moved
        logits = (weights.astype(np.float32) @ flat).reshape(targets.shape) + offsets
        peaks = logits.max(axis=1, keepdims=True)
        chances = np.exp(logits - peaks)
        totals = chances.sum(axis=1, keepdims=True)
        loss = masses @ (np.log(totals) + peaks).ravel() - observed @ weights + penalty @ moved**2 / 2
        if not loss < least + 0.01:  # The step overshot.
            moved = (moved + (best - prior)[used]) / 2
            continue
        best[used] = weights
        if loss > least - 0.5:
            break
        least, chances = loss, chances / totals
        means = np.einsum("kuc,uc->ku", signals, chances)
        hessian = (
            _gram(flat, np.sqrt(chances * masses[:, None]).ravel())
            - (means * masses) @ means.T
            + np.diag(penalty)
        )
        moved = moved - np.linalg.lstsq(hessian, means @ masses - observed + penalty * moved)[0]
    return best


def _gram(rows: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """Return the products of the rows once their columns are scaled, without a copy of all of them."""
    total = np.zeros((len(rows), len(rows)))
    for start in range(0, len(scales), _BLOCK):
        block = rows[:, start : start + _BLOCK] * scales[start : start + _BLOCK]
        total += block @ block.T
    return total


def fit_residual_weight(train: Matrix, hidden: sparse.csr_array, people: People, baseline: Baseline) -> float:
    """Regress the baseline's hidden errors on neighbours' residuals, drawn toward the default."""
    cells = hidden[people.rows]
    pairs, rated = Pairs(cells.indptr.astype(np.int64), cells.indices.astype(np.int64)), cells.data >= 0
    shifts = residuals(train, baseline, covisit(train, people.rows), pairs)[rated]
    errors = (cells.data - baseline.predict(train, people, pairs))[rated]
    return max(
        float(
            (shifts @ errors + _STAR_PENALTY * SETTINGS.residual_weight) / (shifts @ shifts + _STAR_PENALTY)
        ),
        0,
    )
