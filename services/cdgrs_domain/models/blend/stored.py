"""What a refresh fits for `blend`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cdgrs.storage.packing import typed
from cdgrs_domain.models.blend import enjoyment
from cdgrs_domain.models.blend.signals.base import TrainingData
from cdgrs_domain.models.blend.signals.table import READERS


@dataclass(frozen=True)
class SourceGain:
    """By what share another domain makes held-out likes likelier here; 0 unless that is beyond chance."""

    gain: float
    users: int


@dataclass(frozen=True)
class BlendFit:
    """Signals' fits and weights are stored by name, so a fit outlives a signal's coming or going."""

    parts: dict[str, Any] = field(default_factory=dict)  # each reader's own fit
    weights: dict[str, list[float]] = field(default_factory=dict)
    main_topics: enjoyment.MainTopics | None = None
    enjoyment_weights: tuple[float, ...] = enjoyment.SETTINGS.weights
    source_gains: dict[str, SourceGain] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """Give unpacked parts their classes."""
        for name in self.parts.keys() & READERS.keys():
            self.parts[name] = typed(READERS[name].stored, self.parts[name])

    @classmethod
    def uncalibrated(cls, data: TrainingData, theta: np.ndarray) -> "BlendFit":
        """Fit the signals, and leave all weights at their priors. `theta` is the items' topics."""
        parts = {name: reader.fit(data) for name, reader in READERS.items() if reader.stored}
        return cls(parts, main_topics=enjoyment.MainTopics.of(theta))
