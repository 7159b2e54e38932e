"""A position in one cell: a pair of numbers, an object, or a geometry in GeoJSON or well-known text."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from cdgrs.checks import quote
from cdgrs_cli.files.cells import UNKNOWN, Ambiguous, parse_structure, sole
from cdgrs_cli.files.headers import Layout, candidates, simplify
from cdgrs_cli.files.sheets import as_text

_NUMBER = r"[+-]?\d{1,20}(?:\.\d{0,30})?(?:[eE][+-]?\d\d?)?"
_GEOMETRY = re.compile(r"\{.*coordinates|(SRID=4326;)?(MULTI)?(POINT|LINESTRING|POLYGON)", re.I | re.S)
_VERTEX = re.compile(rf"\[\s*({_NUMBER}),\s*({_NUMBER})|[(,]\s*({_NUMBER})\s+({_NUMBER})")
_AXES = Layout(("latitude", "longitude"))
_ORDER_BY_HEADER = {"latlon": r"lat.*(lon|lng)", "lonlat": r"(lon|lng).*lat|geom"}


class PositionReader:
    """Reads the cells of one column.

    People write the latitude first, and GeoJSON last. The option tells the order of a pair, or else
    the header does. An array or a column of `coordinates` otherwise needs a longitude beyond 90.
    """

    def __init__(self, column: Callable[[], Iterable[str]], header: str, order: str | None) -> None:
        self._column = column
        self._header = simplify(header)
        named = (order for order, name in _ORDER_BY_HEADER.items() if re.search(name, header, re.I))
        self._order = order or next(named, None)

    def __call__(self, text: str) -> list[str]:
        """Return the latitude and the longitude. A line or an area gives the middle of its bounds."""
        if text.lower() in UNKNOWN or text in ("[]", "{}"):
            return ["", ""]
        if _GEOMETRY.match(text) and (vertices := _VERTEX.findall(text.replace('"', ""))):
            axes = zip(*(map(float, filter(None, vertex)) for vertex in vertices), strict=True)
            return [str((min(axis) + max(axis)) / 2) for axis in axes][::-1]
        if text.startswith("{") and isinstance(parts := parse_structure(text), dict):
            values, keys = list(parts.values()), candidates(_AXES, list(map(str, parts)), {})
            if len(keys) == 2:
                return [as_text(values[found[0]]) for found in keys.values()]
        if len(pair := _pair(text)) != 2:
            raise ValueError(f"{quote(text)} is not a latitude and a longitude")
        doubtful = (text.startswith("[") or "coord" in self._header) and pair[0] != pair[1]
        if not (order := self._order or (self._order_of_column if doubtful else "latlon")):
            options = "--coordinates lonlat, as in GeoJSON, or --coordinates latlon"
            raise Ambiguous(f"{quote(text)} may have either coordinate first; say which with {options}")
        return pair if order == "latlon" else pair[::-1]

    @cached_property
    def _order_of_column(self) -> str | None:
        return sole(
            order
            for cell in self._column()
            for order, part in zip(("lonlat", "latlon"), _pair(cell), strict=False)
            if re.fullmatch(_NUMBER, part) and abs(float(part)) > 90
        )


def _pair(text: str) -> list[str]:
    separator = next((mark for mark in (";", ", ", ",") if mark in text), None)
    return [part.strip("\"' ") for part in text.strip("()[] ").split(separator)]
