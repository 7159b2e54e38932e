"""A domain's rating scale. The maths works in units of it: 0 is the lowest rating and 1 the highest."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

LIKED = 0.75
DISLIKED = 0.25


@dataclass(frozen=True)
class Scale:
    low: float = 1.0
    high: float = 5.0

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `low:high`."""
        low, _, high = text.partition(":")
        scale = cls(float(low), float(high))
        if not 0 < scale.high - scale.low < math.inf:
            raise ValueError("a scale is low:high, with low below high")
        return scale

    def __str__(self) -> str:
        return f"{self.low:.15g}:{self.high:.15g}"

    def to_units(self, ratings: np.ndarray) -> np.ndarray:
        return ((ratings - self.low) / (self.high - self.low)).astype(np.float32)

    def to_ratings(self, units: np.ndarray) -> np.ndarray:
        """Return ratings within the scale, rounded to the digits that float32 units can carry."""
        span = self.high - self.low
        ratings = (units.astype(np.float64) * span + self.low).round(6 - math.ceil(math.log10(span)))
        return ratings.clip(self.low, self.high)
