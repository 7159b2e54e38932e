"""GeoJSON's features: in a collection, in an array or one after another. Overpass's own JSON is read too."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import ijson

from cdgrs_cli.places.feature import Feature
from cdgrs_cli.places.sources.properties import as_feature

_LISTS = ("features", "elements")
_PARTS = ("type", "geometry", "properties")
_BYTE_ORDER_MARK, _RECORD_SEPARATOR = b"\xef\xbb\xbf", b"\x1e"


class _Json:
    """A stream without the marks that stand before a text or between the records of a sequence."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        if stream.read(len(_BYTE_ORDER_MARK)) != _BYTE_ORDER_MARK:
            stream.seek(0)

    def read(self, size: int) -> bytes:
        return self._stream.read(size).replace(_RECORD_SEPARATOR, b" ")


def read_geojson(open_file: Callable[[], Any]) -> Iterator[Feature]:
    number, ids_count_rows = 0, True
    try:
        with open_file() as stream:
            prefix = _prefix_of_records(_Json(stream))
        with open_file() as stream:
            records = ijson.items(_Json(stream), prefix, multiple_values=True, use_float=True)
            for number, record in enumerate(records, 1):
                if not isinstance(record, dict) or record.keys().isdisjoint(_PARTS):
                    raise ValueError(
                        f"record {number:,} is no GeoJSON feature; give a table to `import items`"
                    )
                # Some tools write a table's row number as the id, which is another place's in the next file.
                ids_count_rows = ids_count_rows and str(record.get("id")) == str(number - 1)
                properties = record["properties"] if isinstance(record.get("properties"), dict) else record
                given_id = None if ids_count_rows else record.get("id")
                yield as_feature(f"feature {number:,}", given_id, properties, _points(record))
    except (ijson.JSONError, UnicodeError) as error:
        problem = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
        where = f"after feature {number:,}" if number else "before its first feature ends"
        raise ValueError(f"it is cut off or damaged {where} ({problem.splitlines()[0]})") from None


def _prefix_of_records(stream: _Json) -> str:
    for prefix, event, _ in ijson.parse(stream, multiple_values=True):
        if event == "start_array" and prefix in ("", *_LISTS):
            return f"{prefix}.item".lstrip(".")
        if event == "end_map" and not prefix:
            break
    return ""


def _points(shape: Any) -> Iterator[tuple[float, float]]:
    """Yield (latitude, longitude) for every point of a geometry, or of what holds one."""
    if isinstance(shape, dict):
        if "lat" in shape and "lon" in shape and "properties" not in shape:
            yield from _points([shape["lon"], shape["lat"]])
        for key in ("geometry", "geometries", "coordinates", "center", "members"):
            yield from _points(shape.get(key))
    elif isinstance(shape, list) and all(part is None or isinstance(part, list | dict) for part in shape):
        for part in shape:
            yield from _points(part)
    elif shape is not None:
        try:
            longitude, latitude = map(float, shape[:2] if isinstance(shape, list) else ())
        except (TypeError, ValueError):
            raise ValueError("its coordinates are not numbers, as in [longitude, latitude]") from None
        yield latitude, longitude
