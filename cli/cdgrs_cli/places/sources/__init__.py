"""Opening a map's file by what it holds. Each reader streams, and raises ValueError if the file is broken."""

import codecs
import gzip
import zlib
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cdgrs_cli.places.feature import Feature

_OPENING_BYTES = 4096
_GZIP = b"\x1f\x8b"
_BEFORE_TEXT = codecs.BOM_UTF8 + b" \t\r\n\x1e"
_FORMATS = "an OpenStreetMap extract, GeoJSON or Overture's Parquet"


def read_features(path: Path, keys: Collection[str]) -> Iterator[Feature]:
    """Yield a file's features. Those with none of the `keys` may be passed over."""
    with path.open("rb") as stream:
        packed = stream.read(len(_GZIP)) == _GZIP
    open_file: Callable[[], Any] = partial(gzip.open, path) if packed else partial(path.open, "rb")
    try:
        with open_file() as stream:
            opening = stream.read(_OPENING_BYTES)
        text = opening.lstrip(_BEFORE_TEXT)
        if not text:
            raise ValueError("it is empty")
        if opening.startswith(b"PAR1"):
            from cdgrs_cli.places.sources.parquet import read_parquet

            yield from read_parquet(path)
        elif text.startswith((b"{", b"[")):
            from cdgrs_cli.places.sources.geojson import read_geojson

            yield from read_geojson(open_file)
        elif osm_format := _osm_format(path, opening, text):
            from cdgrs_cli.places.sources.osm import read_osm

            yield from read_osm(path, osm_format + ".gz" * packed, keys)
        else:
            raise ValueError(f"it is not {_FORMATS}; unpack an archive, and give a table to `import items`")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise ValueError(f"it is cut off or damaged ({error})") from None


def has_no_end_mark(path: Path) -> bool:
    """Say whether a file is an extract that could be cut short and still be read."""
    with path.open("rb") as stream:
        return _osm_format(path, stream.read(_OPENING_BYTES), b"") in ("pbf", "opl", "o5m")


def _osm_format(path: Path, opening: bytes, text: bytes) -> str | None:
    """Return osmium's name for the format."""
    if b"OSMHeader" in opening[:32]:
        return "pbf"
    if opening.startswith(b"\xff\xe0\x04o5m"):
        return "o5m"
    if opening.startswith(b"BZh"):
        return "opl.bz2" if ".opl" in path.suffixes else "osm.bz2"
    if text.startswith(b"<") and b"<osm" in text:
        return "osm"
    return "opl" if ".opl" in path.suffixes else None
