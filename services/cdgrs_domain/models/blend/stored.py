"""What a refresh fits for `blend`."""

from dataclasses import dataclass, field
from typing import Any

from cdgrs.storage.packing import typed
from cdgrs_domain.models.blend.settings import SETTINGS
from cdgrs_domain.models.blend.signals.base import TrainingData
from cdgrs_domain.models.blend.signals.table import READERS


@dataclass(frozen=True)
class BlendFit:
    """Everything is stored by name, so a fit outlives a signal's coming or going."""

    parts: dict[str, Any] = field(default_factory=dict)  # each reader's own fit
    weights: dict[str, list[float]] = field(default_factory=dict)
    residual_weight: float = SETTINGS.residual_weight

    def __post_init__(self) -> None:
        """Give unpacked parts their classes."""
        for name in self.parts.keys() & READERS.keys():
            self.parts[name] = typed(READERS[name].stored, self.parts[name])

    @classmethod
    def uncalibrated(cls, data: TrainingData) -> "BlendFit":
        """Fit the signals, and leave their weights at the priors."""
        return cls({name: reader.fit(data) for name, reader in READERS.items() if reader.stored})
