"""A thing on a map, as every source gives it."""

import math
from collections.abc import Iterable
from typing import NamedTuple

OSM, OVERTURE, GEOJSON = "osm", "overture", "geojson"

_METRES_IN_DEGREE = 111_200
_LEAST_METRES = 10_000
_IN_METRES = "; if the file is in metres, convert it to degrees (EPSG:4326)"
_DECIMALS = 7  # OpenStreetMap's own precision, about a centimetre.


class Box(NamedTuple):
    """The bounds of a shape, in degrees. Across the date line, `east` goes on past 180."""

    south: float
    west: float
    north: float
    east: float

    @property
    def centre(self) -> tuple[float, float]:
        longitude = math.remainder((self.west + self.east) / 2, 360)
        return round((self.south + self.north) / 2, _DECIMALS), round(longitude, _DECIMALS)

    @property
    def is_point(self) -> bool:
        return self.south == self.north and self.west == self.east

    def widened(self, metres: float) -> "Box":
        up = metres / _METRES_IN_DEGREE
        across = up / math.cos(math.radians(self.centre[0]))
        return Box(self.south - up, self.west - across, self.north + up, self.east + across)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def touches(self, other: "Box") -> bool:
        return (
            self.south <= other.north
            and other.south <= self.north
            and self.west <= other.east
            and other.west <= self.east
        )


class Feature(NamedTuple):
    """`where` names it in a message. Its id is empty if it has none, and `fault` says why it is bad."""

    source: str
    feature_id: str
    where: str
    tags: dict[str, str]
    box: Box | None
    fault: str = ""


def box_around(points: Iterable[tuple[float, float]]) -> Box | None:
    """Return the bounds of (latitude, longitude) pairs. Raises ValueError if one is off the Earth."""
    latitudes, longitudes = [], []
    for latitude, longitude in points:
        if not (-90 <= latitude <= 90 and -180 <= longitude <= 180):
            advice = _IN_METRES if max(abs(latitude), abs(longitude)) > _LEAST_METRES else ""
            raise ValueError(f"latitude {latitude}, longitude {longitude} is not on the Earth{advice}")
        latitudes.append(latitude)
        longitudes.append(longitude)
    if not latitudes:
        return None
    if max(longitudes) - min(longitudes) > 180:
        longitudes = [longitude % 360 for longitude in longitudes]
    return Box(min(latitudes), min(longitudes), max(latitudes), max(longitudes))
