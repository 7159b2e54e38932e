"""One person's scores for all items, in the form in which they are remembered between queries."""

from typing import Protocol

import numpy as np
from numba import njit

_NO_ITEMS = np.zeros(0, np.int32)
_NO_CHANCE = -1e6  # as a logit
_LEVELS = 2**16
_LEVELS_PER_NAT = 2048
_CHANCES = np.exp(-np.arange(_LEVELS) / _LEVELS_PER_NAT).astype(np.float32)


class Scores(Protocol):
    @property
    def nbytes(self) -> int: ...

    def values(self) -> np.ndarray:
        """Return a float32 for each item. The caller must not change it."""


class Exact:
    def __init__(self, scores: np.ndarray) -> None:
        self.nbytes = scores.nbytes
        self._scores = scores

    def values(self) -> np.ndarray:
        return self._scores


class Softmax:
    """Probabilities from logits, in two bytes each: exact to 0.05%, and never below e^-32 of the largest.

    They add up to 1 over the items that the person has not `seen`, so that nobody's say is spent on where
    they have already been. Those get at most the chance of the best other item.
    """

    def __init__(self, logits: np.ndarray, seen: np.ndarray = _NO_ITEMS) -> None:
        self._levels, self._scale = _to_levels(logits, seen, _CHANCES)
        self.nbytes = self._levels.nbytes

    def values(self) -> np.ndarray:
        return _to_chances(self._levels, self._scale, _CHANCES)


def rule_out(logits: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Return the logits, changed in place so that some items take no share of a softmax."""
    logits[items] = _NO_CHANCE
    return logits


@njit(cache=True, fastmath={"reassoc"})
def _to_levels(logits: np.ndarray, seen: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, float]:
    levels, unseen = np.empty(len(logits), np.uint16), np.ones(len(logits), np.bool_)
    unseen[seen] = len(seen) == len(logits)
    largest, total = np.float32(-np.inf), np.float32(0)
    for item in range(len(logits)):
        if unseen[item] and logits[item] > largest:
            largest = logits[item]
    for item in range(len(logits)):
        level = max((largest - logits[item]) * np.float32(_LEVELS_PER_NAT), np.float32(0))
        levels[item] = np.int32(level if level < np.float32(_LEVELS - 1) else np.float32(_LEVELS - 1))
    for item in range(len(logits)):
        total += chances[levels[item]] * unseen[item]
    return levels, 1 / max(float(total), 1.0)


@njit(cache=True)
def _to_chances(levels: np.ndarray, scale: float, chances: np.ndarray) -> np.ndarray:
    values = np.empty(len(levels), np.float32)
    for item in range(len(levels)):
        values[item] = chances[levels[item]] * np.float32(scale)
    return values
