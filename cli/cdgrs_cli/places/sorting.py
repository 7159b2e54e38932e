"""A feature as a place in each of its domains, or the reason why it is none."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import xxhash

from cdgrs import limits
from cdgrs.checks import check_id
from cdgrs.errors import CdgrsError
from cdgrs.tags import plain_tag
from cdgrs_cli.places import closures
from cdgrs_cli.places.feature import Box, Feature
from cdgrs_cli.places.mapping import Mapping, Tags

OTHER_KIND, NO_NAME, NO_POSITION = (
    "of a kind that the mapping does not take",
    "without a name",
    "without a position",
)
NO_KIND = "no kind"
MADE_ID = "place/"

_NAMES = ("name", "name:en", "int_name", "official_name", "brand")
_OTHER_NAMES = ("name:en", "int_name", "alt_name", "alt_name:en", "short_name", "loc_name")
_NULL_ISLAND = Box(0, 0, 0, 0)  # How exports write a position that they lack.
_ID_DECIMALS = 4  # About ten metres.


class Place(NamedTuple):
    """Its hours are as the map has them, and may be no schedule."""

    domain: str
    item_id: str
    source: str
    box: Box
    name: str
    description: str
    brand: str
    hours: str
    tags: list[str]
    wikidata: str


class Skipped(NamedTuple):
    """`example` is what the report may show of it."""

    reason: str
    example: str


class Sorter:
    def __init__(self, mapping: Mapping, today: date) -> None:
        self._mapping, self._keys, self._today = mapping, mapping.keys, today

    @property
    def keys(self) -> list[str]:
        """A feature with none of these keys is no place, and never was."""
        return [*self._keys, *(f"{prefix}:{key}" for prefix in closures.PREFIXES for key in self._keys)]

    def sort(self, feature: Feature) -> list[Place] | Skipped:
        """Raises ValueError for a place whose position or id is bad."""
        tags = feature.tags
        name = next(_lines(tags, _NAMES), "") or next(_lines(tags, _names_in_languages(tags)), "")
        kind = next((f"{key}={tags[key].split(';')[0]}" for key in self._keys if key in tags), NO_KIND)
        if not (domains := self._mapping.sort(tags)):
            closure = closures.closure_of_former_place(tags, self._mapping)
            return Skipped(closure, name or "unnamed") if closure else Skipped(OTHER_KIND, kind)
        closure = closures.closure_of_place(tags, self._keys, self._today)
        if reason := closure or self._mapping.reason_to_leave_out(tags):
            return Skipped(reason, name or kind)
        if feature.fault:
            raise ValueError(feature.fault)
        if not name:
            return Skipped(NO_NAME, kind)
        if feature.box is None or feature.box == _NULL_ISLAND:
            return Skipped(NO_POSITION, name)
        item_id = feature.feature_id or _made_id(name, feature.box)
        try:
            check_id("id", item_id)
        except CdgrsError as error:
            raise ValueError(error.message) from None
        texts = _description(name, tags), next(_lines(tags, ("brand",)), ""), _hours(tags)
        wikidata = tags.get("wikidata", "")
        return [
            Place(domain, item_id, feature.source, feature.box, name, *texts, its_tags, wikidata)
            for domain, its_tags in domains.items()
        ]


def _lines(tags: Tags, keys: tuple[str, ...]) -> Iterator[str]:
    lines = (" ".join(tags[key].split())[: limits.NAME_CHARACTERS] for key in keys if key in tags)
    return filter(None, lines)


def _names_in_languages(tags: Tags) -> tuple[str, ...]:
    return tuple(sorted(key for key in tags if key.startswith("name:") and len(key) <= len("name:xxx")))


def _description(name: str, tags: Tags) -> str:
    """Its other names follow the map's own words, so that a search finds it by them."""
    others = (other.strip() for line in _lines(tags, _OTHER_NAMES) for other in line.split(";"))
    names = ", ".join(dict.fromkeys(other for other in others if plain_tag(other) not in plain_tag(name)))
    parts = dict.fromkeys((tags.get("description"), tags.get("description:en"), names))
    return "\n".join(filter(None, parts))[: limits.TEXT_CHARACTERS]


def _hours(tags: Tags) -> str:
    return (tags.get("opening_hours") or tags.get("hours", "")).strip()


def _made_id(name: str, box: Box) -> str:
    latitude, longitude = (round(degrees, _ID_DECIMALS) for degrees in box.centre)
    return MADE_ID + xxhash.xxh64_hexdigest(f"{plain_tag(name)} {latitude} {longitude}".encode())
