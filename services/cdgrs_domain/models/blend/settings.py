"""The constants of `blend` as a whole. A signal's own are in its file."""

from typing import NamedTuple


class BlendSettings(NamedTuple):
    longest_history: int = 100
    """Weights stop changing past a history of so many items."""
    middle_experience: float = 1.5
    """The log(1 + items) at which a signal has exactly its `warm` weight."""
    least_weight: float = 0.01
    """How far from 0 a signal with a sign keeps its weight."""
    residual_weight: float = 0.35
    """The share of the co-visitors' residuals that goes into stars, until one is fitted."""
    residual_shrink: float = 0.2
    """The similarity of an imagined neighbour whose residual is 0."""


SETTINGS = BlendSettings()
