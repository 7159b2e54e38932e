"""One place that is mapped twice under one name, as a point and as its building."""

from collections.abc import Iterable, Iterator

from cdgrs_cli.places.feature import Box
from cdgrs_cli.places.sorting import Place

_BESIDE_AREA_METRES = 25  # An entrance may be mapped on the pavement.
_BESIDE_POINT_METRES = 5  # Two branches in one station may be only a little further apart.
_ONE_WORK_METRES = 200  # The figures of one monument share their entry in Wikidata.


def gather_twins(namesakes: Iterable[Place]) -> Iterator[list[Place]]:
    """Group places of one name, which come from south to north. In a group, points come first."""
    groups: list[list[Place]] = []
    for place in namesakes:
        reach = place.box.widened(_ONE_WORK_METRES).south
        passed = [group for group in groups if all(one.box.north < reach for one in group)]
        groups = [group for group in groups if group not in passed]
        yield from map(_ordered, passed)
        if group := next((g for g in groups if any(_are_twins(place, one) for one in g)), None):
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


def _are_twins(one: Place, other: Place) -> bool:
    metres = _BESIDE_POINT_METRES if one.box.is_point and other.box.is_point else _BESIDE_AREA_METRES
    if one.wikidata and one.wikidata == other.wikidata and not one.brand:
        metres = _ONE_WORK_METRES
    return one.box.widened(metres).touches(other.box)


def _ordered(twins: list[Place]) -> list[Place]:
    return sorted(twins, key=lambda twin: (not twin.box.is_point, len(twin.item_id), twin.item_id))
