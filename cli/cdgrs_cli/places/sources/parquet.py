"""The rows of Overture's Parquet, or of any GeoParquet."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb

from cdgrs_cli.files.formats import OFFLINE_DUCKDB
from cdgrs_cli.places.feature import Feature
from cdgrs_cli.places.sources.properties import as_feature

_BLOCK_ROWS = 2_000
_UNUSED = ("geometry", "sources", "addresses", "websites", "socials", "emails", "phones")
_AS_TEXT = {"geometry": "ST_AsText(geometry)", "blob": "ST_AsText(ST_GeomFromWKB(geometry))"}
_POINT = re.compile(r"[(,] ?(-?(?:\d|inf|nan)[^ ,()]*) ([^ ,()]+)")


def read_parquet(path: Path) -> Iterator[Feature]:
    # A link under a plain name, since DuckDB would take a user's path as a pattern or a URL.
    with TemporaryDirectory() as folder, duckdb.connect(config=OFFLINE_DUCKDB | {"threads": 1}) as database:
        link = Path(folder, "places.parquet")
        link.symlink_to(path.absolute())
        try:
            table = database.read_parquet(str(link))
            kinds = {name: kind.id for name, kind in zip(table.columns, table.types, strict=True)}
            if not kinds.keys() & {"geometry", "bbox"}:
                raise ValueError("it has no column `geometry` or `bbox`; give a table to `import items`")
            shape = _AS_TEXT.get(kinds["geometry"], "geometry::VARCHAR") if "geometry" in kinds else "NULL"
            used = ('"' + name.replace('"', '""') + '"' for name in kinds if name not in _UNUSED)
            query = f"SELECT to_json(struct_pack({', '.join(used)})), {shape} FROM read_parquet(?)"
            result, done = database.execute(query, [str(link)]), 0
            while rows := result.fetchmany(_BLOCK_ROWS):
                for number, (columns, text) in enumerate(rows, done + 1):
                    properties = json.loads(columns)
                    yield as_feature(
                        f"row {number:,}", None, properties, _points(text, properties.get("bbox"))
                    )
                done += len(rows)
        except duckdb.Error as error:
            problem = str(error).splitlines()[0].replace(str(link), path.name)
            raise ValueError(f"it is cut off or damaged ({problem})") from None


def _points(well_known_text: str | None, bbox: Any) -> Iterator[tuple[float, float]]:
    if well_known_text:
        yield from ((float(y), float(x)) for x, y in _POINT.findall(well_known_text))
    elif isinstance(bbox, dict):
        corners = ((bbox.get(f"y{end}"), bbox.get(f"x{end}")) for end in ("min", "max"))
        yield from ((float(y), float(x)) for y, x in corners if y is not None and x is not None)
