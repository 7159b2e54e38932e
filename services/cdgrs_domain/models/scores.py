"""One person's scores for all items, in the form in which they are remembered between queries."""

from typing import Protocol

import numpy as np
from numba import njit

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
    """Probabilities from logits, in two bytes each: exact to 0.05%, and never below e^-32 of the largest."""

    def __init__(self, logits: np.ndarray) -> None:
        self._levels, self._scale = _to_levels(logits, logits.max(initial=-np.inf), _CHANCES)
        self.nbytes = self._levels.nbytes

    def values(self) -> np.ndarray:
        return _to_chances(self._levels, self._scale, _CHANCES)


@njit(cache=True, fastmath={"reassoc"})
def _to_levels(logits: np.ndarray, largest: float, chances: np.ndarray) -> tuple[np.ndarray, float]:
    levels, total = np.empty(len(logits), np.uint16), np.float32(0)
    for item in range(len(logits)):
        level = (largest - logits[item]) * np.float32(_LEVELS_PER_NAT)
        levels[item] = np.int32(level if level < np.float32(_LEVELS - 1) else np.float32(_LEVELS - 1))
    for item in range(len(logits)):
        total += chances[levels[item]]
    return levels, 1 / max(float(total), 1.0)


@njit(cache=True)
def _to_chances(levels: np.ndarray, scale: float, chances: np.ndarray) -> np.ndarray:
    values = np.empty(len(levels), np.float32)
    for item in range(len(levels)):
        values[item] = chances[levels[item]] * np.float32(scale)
    return values
