"""The constants of `blend` as a whole. A signal's own are in its file."""

from typing import NamedTuple


class BlendSettings(NamedTuple):
    longest_history: int = 100
    """Weights stop changing past a history of so many items."""


SETTINGS = BlendSettings()
