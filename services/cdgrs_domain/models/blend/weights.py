"""Each signal's weight, which depends on how long a member's history is."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from cdgrs_domain.models.blend.settings import SETTINGS
from cdgrs_domain.models.blend.signals.base import Signal
from cdgrs_domain.models.blend.signals.table import SIGNALS

COLUMN: dict[Signal, int] = {signal: column for column, signal in enumerate(SIGNALS)}
"""A table of weights has a column for each signal, and a row for each field of its Prior."""


def weight_table(by_name: Mapping[str, Sequence[float]]) -> np.ndarray:
    """Return stored weights as a table. A signal that has none gets its prior."""
    return np.array([by_name.get(signal.name, signal.prior) for signal in SIGNALS], np.float32).T


def weights_by_name(table: np.ndarray) -> dict[str, list[float]]:
    return {signal.name: column for signal, column in zip(SIGNALS, table.T.tolist(), strict=True)}


def row_shares(history: int) -> np.ndarray:
    """Return how much each row of a table counts for someone who has rated or visited so many items.

    The shares are never negative and add up to 1, so a bound that holds for each row holds for everyone.
    """
    if not history:
        return np.array([1, 0, 0], np.float32)
    experience = math.log(min(history, SETTINGS.longest_history), SETTINGS.longest_history)
    return np.array([0, 1 - experience, experience], np.float32)
