"""A record of GeoJSON or Parquet as a feature, whichever tool exported it."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cdgrs_cli.places.feature import GEOJSON, OSM, OVERTURE, Feature, box_around

_OSM_TYPES = {"n": "node", "w": "way", "r": "relation"}
_OSM_ID = re.compile(r"(node/|way/|relation/|[nwra])(\d+)")
_HSTORE_PAIR = re.compile(r'"((?:[^"\\]|\\.)*)"=>"((?:[^"\\]|\\.)*)"')  # GDAL's `other_tags`.
_NESTED = ("tags", "names", "categories", "taxonomy", "brand", "location")
_OWN_NAMES = (("title",), ("location", "name"))  # Where lists of saved places have theirs.


def as_feature(
    where: str, given_id: Any, properties: dict[str, Any], points: Iterable[tuple[float, float]]
) -> Feature:
    properties = _with_objects(properties)
    tags = _texts(properties)
    if isinstance(properties.get("tags"), dict):
        tags |= _texts(properties["tags"])
    for pair in _HSTORE_PAIR.findall(tags.pop("other_tags", "")):
        key, value = (re.sub(r"\\(.)", r"\1", part) for part in pair)
        tags[key] = value
    feature_id = next((tags[key] for key in ("item_id", "id", "feature_id") if key in tags), _text(given_id))
    source = GEOJSON
    if _is_overtures(properties):
        source, tags = OVERTURE, tags | _overture_tags(properties)
    elif osm_id := _osm_id(feature_id, tags):
        source, feature_id = OSM, osm_id
    elif "name" not in tags:
        names = (_text(_at(properties | tags, *path)) for path in _OWN_NAMES)
        tags |= _texts({"name": next(filter(None, names), "")})
    try:
        return Feature(source, feature_id, where, tags, box_around(points))
    except ValueError as error:
        return Feature(source, feature_id, where, tags, None, str(error))


def _is_overtures(properties: dict[str, Any]) -> bool:
    """A query may have kept only some of its columns."""
    return (
        isinstance(properties.get("names"), dict)
        or {"names", "confidence"} <= properties.keys()
        or "basic_category" in properties
        or any(_at(properties, key, "primary") for key in ("categories", "taxonomy"))
    )


def _osm_id(feature_id: str, tags: dict[str, str]) -> str | None:
    """Return the id that the extract itself would give, such as `way/12`."""
    if "osm_way_id" in tags:
        return f"way/{tags['osm_way_id']}"
    kind = next((tags[key].lower() for key in ("@type", "osm_type", "element", "type") if key in tags), "")
    number = next((tags[key] for key in ("@id", "osm_id") if key in tags), feature_id)
    kind = _OSM_TYPES.get(kind, kind)
    if kind in _OSM_TYPES.values() and number.isdecimal():
        return f"{kind}/{number}"
    if not (found := _OSM_ID.fullmatch(number)):
        return None
    if len(found[1]) == 1 and "id" in tags:  # Among the properties, "r1" is the user's own id.
        return None
    if found[1] == "a":  # osmium numbers an area as twice its way's id, or twice its relation's and one.
        original, is_relation = divmod(int(found[2]), 2)
        return f"{'relation' if is_relation else 'way'}/{original}"
    return f"{_OSM_TYPES[found[1][0]]}/{found[2]}"


def _overture_tags(place: dict[str, Any]) -> dict[str, str]:
    """Releases have `taxonomy` and `basic_category`, the older `categories`, or both."""
    primary = _at(place, "taxonomy", "primary") or _at(place, "categories", "primary")
    wider = _at(place, "taxonomy", "hierarchy")
    others = _at(place, "taxonomy", "alternates") or _at(place, "categories", "alternate")
    primary = primary or _at(place, "categories", "main")
    return _texts(
        {
            "name": _at(place, "names", "primary"),
            "name:en": _at(place, "names", "common", "en"),
            "brand": _at(place, "brand", "names", "primary"),
            "category": [primary, place.get("basic_category"), *(wider if isinstance(wider, list) else ())],
            "other_categories": others,
        }
    )


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        if isinstance(value, list):  # Arrow writes a map as a list of pairs.
            value = {pair[0]: pair[1] for pair in value if isinstance(pair, list) and len(pair) == 2}
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _with_objects(properties: dict[str, Any]) -> dict[str, Any]:
    """Tools with flat columns write an object as its JSON, or as a column for each part: `names.primary`."""
    whole = properties | {key: _unpacked(properties[key]) for key in _NESTED if key in properties}
    for key in (key for key in properties if "." in key and key.partition(".")[0] in _NESTED):
        *path, last = key.split(".")
        holder = whole
        for part in path:
            if not isinstance(holder.get(part), dict):
                holder[part] = {}
            holder = holder[part]
        holder[last] = properties[key]
    return whole


def _unpacked(value: Any) -> Any:
    if isinstance(value, str) and value.startswith("{"):
        with suppress(ValueError):
            return json.loads(value)
    return value


def _texts(properties: dict[str, Any]) -> dict[str, str]:
    return {key.strip().lower(): text for key, value in properties.items() if (text := _text(value))}


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ";".join(filter(None, map(_text, value)))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or isinstance(value, dict) else str(value).strip()
