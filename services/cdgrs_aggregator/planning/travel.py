"""The estimate of how long a leg takes."""

from typing import NamedTuple

_DETOUR = 1.3  # a route along streets, over the straight line


class TravelMode(NamedTuple):
    km_per_hour: float
    default_leg_km: float

    @property
    def minutes_per_km(self) -> float:
        """Of the straight line."""
        return 60 * _DETOUR / self.km_per_hour


MODES = {"walk": TravelMode(4.8, 3.0), "cycle": TravelMode(15.0, 10.0), "drive": TravelMode(30.0, 30.0)}
