"""Reading a whole file of places into a register, before anything is stored."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import NamedTemporaryFile

from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs_cli.files.table import file_name
from cdgrs_cli.places.feature import GEOJSON, Box, Feature
from cdgrs_cli.places.mapping import Mapping
from cdgrs_cli.places.register import Register
from cdgrs_cli.places.report import Tally
from cdgrs_cli.places.sorting import NO_KIND, NO_NAME, NO_POSITION, OTHER_KIND, Skipped, Sorter
from cdgrs_cli.places.sources import has_no_end_mark, read_features
from cdgrs_cli.places.twins import surroundings

MAPPED_TWICE = "mapped twice, and kept once"
_BAD = "bad"
_OF_A_CATALOGUE = frozenset({"price", "rating", "rating_count"})
_WHICH_DOMAIN = (
    "no feature says what kind of place it is, as `amenity` or `category` would; "
    "put them all in one domain with `import places --domain D`, or sort them with --mapping"
)


@dataclass
class Extract:
    """What is known of a file once it is read. `shapes` has node, way and relation, if it holds them."""

    name: str
    register: Register
    skipped: Tally = field(default_factory=Tally)
    domains: set[str] = field(default_factory=set)
    sources: set[str] = field(default_factory=set)
    shapes: set[str] = field(default_factory=set)
    unread: set[str] = field(default_factory=set)
    """Properties of its places that only `import items` reads."""
    area: Box | None = None
    is_in_blocks: bool = False
    """Whether it is PBF or OPL, which have no mark at their end."""
    is_plain_list: bool | None = None
    """Whether it has features, none of which is a map's or says what kind of place it is."""


@contextmanager
def read_extract(
    path: Path, mapping: Mapping, skip_bad: bool = False, domain: str | None = None
) -> Iterator[Extract]:
    """Read a file, or standard input for `-`. A broken one is refused. A plain list is all of `domain`."""
    extract = Extract(file_name(path), Register())
    try:
        try:
            with _on_disk(path) as file:
                extract.is_in_blocks = has_no_end_mark(file)
                _read(extract, file, mapping, skip_bad)
                if extract.is_plain_list:
                    if not domain:
                        raise ValueError(_WHICH_DOMAIN)
                    extract.skipped = Tally()
                    _read(extract, file, mapping.taking_all(domain), skip_bad)
        except ValueError as error:
            raise invalid(extract.name, f"{error}; nothing was stored") from None
        except RecursionError:
            raise invalid(extract.name, "it is nested too deeply; nothing was stored") from None
        yield extract
    finally:
        extract.register.close()


def _read(extract: Extract, file: Path, mapping: Mapping, skip_bad: bool) -> None:
    sorter = Sorter(mapping, date.today())
    for feature in read_features(file, sorter.keys):
        try:
            _add(extract, sorter, feature)
        except ValueError as error:
            extract.is_plain_list = False
            _refuse(extract, feature, error, skip_bad)


def _add(extract: Extract, sorter: Sorter, feature: Feature) -> None:
    extract.sources.add(feature.source)
    if feature.feature_id.startswith(("node/", "way/", "relation/")):
        extract.shapes.add(feature.feature_id.partition("/")[0])
    places = sorter.sort(feature)
    if feature.source != GEOJSON or places != Skipped(OTHER_KIND, NO_KIND):
        extract.is_plain_list = False
    elif extract.is_plain_list is None:
        extract.is_plain_list = True
    if isinstance(places, Skipped):
        extract.skipped.add(*places)
        if places.reason not in (OTHER_KIND, NO_NAME, NO_POSITION):
            extract.register.add_closed(feature.feature_id)
        return
    if feature.source == GEOJSON:
        extract.unread |= _OF_A_CATALOGUE.intersection(feature.tags)
    for place in places:
        extract.domains.add(place.domain)
        extract.area = place.box.joined(extract.area or place.box)
        if earlier := extract.register.add_place(place):
            if not surroundings(earlier).touches(place.box):
                extract.register.add_place(earlier)
                raise ValueError(f"its id {quote(place.item_id)} is also that of {quote(earlier.name)}")
            extract.skipped.add(MAPPED_TWICE, place.name)


def _refuse(extract: Extract, feature: Feature, error: ValueError, skip_bad: bool) -> None:
    name = f" ({quote(feature.tags['name'])})" if "name" in feature.tags else ""
    problem = f"{feature.where}{name}: {error}"
    if not skip_bad:
        raise ValueError(f"{problem} (`import places --skip-bad` leaves out such places)")
    extract.skipped.add(_BAD, problem)


@contextmanager
def _on_disk(path: Path) -> Iterator[Path]:
    """The readers go through a file more than once, which a pipe does not allow."""
    if str(path) != "-" and path.is_file():
        yield path
        return
    with NamedTemporaryFile() as copy, sys.stdin.buffer if str(path) == "-" else path.open("rb") as stream:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        yield Path(copy.name)
