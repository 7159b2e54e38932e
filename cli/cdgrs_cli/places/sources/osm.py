"""An OpenStreetMap extract's nodes, ways and multipolygons.

A shape needs only its bounds, so rings are not assembled: a park that the extract's edge cuts is still found.
Nodes and ways are read in passes of their own, since Overpass writes a way before its nodes.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import osmium
from osmium.filter import IdFilter, KeyFilter
from osmium.osm import NODE, NOTHING, RELATION, WAY

from cdgrs_cli.places.feature import OSM, Box, Feature, box_around

_AREA_RELATIONS = ("multipolygon", "boundary", "site", "building")
_NOWHERE = osmium.osm.Location()


def read_osm(path: Path, file_format: str, keys: Collection[str]) -> Iterator[Feature]:
    # The path is absolute, or osmium would take `http:...` for an address.
    file = osmium.io.File(str(path.absolute()), file_format)
    try:
        with osmium.io.Reader(file, NOTHING) as reader:
            is_history = reader.header().has_multiple_object_versions
        if not is_history:
            yield from _features(file, KeyFilter(*keys))
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise ValueError(f"it is cut off or damaged ({error})") from None
    if is_history:
        raise ValueError("it holds changes or history, and not the map as it is; give a whole extract")


def _features(file: osmium.io.File, has_key: KeyFilter) -> Iterator[Feature]:
    index = osmium.index.create_map("flex_mem")
    positions = osmium.NodeLocationsForWays(index)
    positions.ignore_errors()

    def read(entities: Any, *filters: Any) -> Iterator[Any]:
        with osmium.io.Reader(file, entities) as reader:
            yield from osmium.OsmFileIterator(reader, *filters)

    @cache
    def unsent() -> dict[int, Any]:
        """An editor gives new nodes ids below zero, which the index does not take."""
        return {node.id: node.location for node in read(NODE) if node.id < 0}

    def outline(way: Any) -> Iterator[tuple[float, float]]:
        return _points(
            node.location if node.ref >= 0 else unsent().get(node.ref, _NOWHERE) for node in way.nodes
        )

    relations: dict[int, dict[str, str]] = {}
    relations_of_way = defaultdict(list)
    for found in read(NODE | RELATION, positions, has_key):
        if found.is_node():
            yield _feature(f"node/{found.id}", dict(found.tags), _points([found.location]))
        elif found.tags.get("type") in _AREA_RELATIONS:
            relations[found.id] = dict(found.tags)
            for member in found.members:
                if member.type == "w":
                    relations_of_way[member.ref].append(found.id)
    for way in read(WAY, has_key, positions):
        yield _feature(f"way/{way.id}", dict(way.tags), outline(way))
    boxes: dict[int, Box] = {}
    only_members = [IdFilter(relations_of_way)] if min(relations_of_way, default=0) > 0 else []
    for way in read(WAY, *only_members, positions) if relations_of_way else ():
        if way.id in relations_of_way and (box := box_around(outline(way))):
            for relation in relations_of_way[way.id]:
                boxes[relation] = box.joined(boxes.get(relation, box))
    for relation, tags in relations.items():
        yield Feature(OSM, f"relation/{relation}", f"relation/{relation}", tags, boxes.get(relation))


def _points(locations: Iterable[Any]) -> Iterator[tuple[float, float]]:
    return ((at.lat_without_check(), at.lon_without_check()) for at in locations if at.x != _NOWHERE.x)


def _feature(name: str, tags: dict[str, str], points: Iterable[tuple[float, float]]) -> Feature:
    try:
        return Feature(OSM, name, name, tags, box_around(points))
    except ValueError as error:
        return Feature(OSM, name, name, tags, None, str(error))
