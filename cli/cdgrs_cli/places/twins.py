"""One place that is mapped twice under one name, as a point and as its building."""

from collections.abc import Iterable, Iterator

from cdgrs_cli.places.feature import Box
from cdgrs_cli.places.sorting import Place

_BESIDE_AREA_METRES = 25  # An entrance may be mapped on the pavement.
_BESIDE_POINT_METRES = 5  # Two branches in one station may be only a little further apart.


def gather_twins(namesakes: Iterable[Place]) -> Iterator[list[Place]]:
    """Group places of one name, which come from south to north. In a group, points come first."""
    groups: list[list[Place]] = []
    for place in namesakes:
        reach = place.box.widened(_BESIDE_AREA_METRES).south
        passed = [group for group in groups if all(one.box.north < reach for one in group)]
        groups = [group for group in groups if group not in passed]
        yield from map(_ordered, passed)
        if group := next((g for g in groups if any(_are_twins(place.box, one.box) for one in g)), None):
            group.append(place)
        else:
            groups.append([place])
    yield from map(_ordered, groups)


def merged(twins: list[Place]) -> Place:
    """The first one, with what only the others know."""
    description, brand, hours = (
        next(filter(None, (getattr(twin, field) for twin in twins)), "")
        for field in ("description", "brand", "hours")
    )
    tags = list(dict.fromkeys(tag for twin in twins for tag in twin.tags))
    return twins[0]._replace(description=description, brand=brand, hours=hours, tags=tags)


def surroundings(place: Place) -> Box:
    """Where the same place may have been, before it was mapped anew."""
    return place.box.widened(_BESIDE_AREA_METRES)


def _are_twins(one: Box, other: Box) -> bool:
    metres = _BESIDE_POINT_METRES if one.is_point and other.is_point else _BESIDE_AREA_METRES
    return one.widened(metres).touches(other)


def _ordered(twins: list[Place]) -> list[Place]:
    return sorted(twins, key=lambda twin: (not twin.box.is_point, len(twin.item_id), twin.item_id))
