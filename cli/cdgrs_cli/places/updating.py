"""The writes that bring one domain's catalogue up to date with an extract."""

from dataclasses import dataclass, field

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.hours import is_hours
from cdgrs.tags import plain_tag
from cdgrs.v1.item_service_pb2 import Item
from cdgrs.v1.position_pb2 import Position
from cdgrs_cli.places.feature import GEOJSON, Box
from cdgrs_cli.places.provenance import Provenance, hidden_as_gone, updated
from cdgrs_cli.places.reading import MAPPED_TWICE, Extract
from cdgrs_cli.places.report import Tally, named
from cdgrs_cli.places.sorting import MADE_ID, Place
from cdgrs_cli.places.twins import gather_twins, merged, surroundings

_AROUND_EXTRACT_METRES = 10_000  # The outermost place may be the one that has gone.
_MOVED_METRES = 1_000


@dataclass
class Changes:
    """One domain's counts. `gone` are absent from the file, and `closed` are in it as no such place."""

    new: int = 0
    updated: int = 0
    unchanged: int = 0
    back: int = 0
    closed: int = 0
    gone: int = 0
    kept: int = 0
    """The places that were there before, and still are."""
    gone_shapes: set[str] = field(default_factory=set)


class Updater:
    """Fills an extract's register with writes. `source` is the user's name for the file's series, if any."""

    def __init__(self, extract: Extract, source: str | None, hide_gone: bool) -> None:
        self._extract, self._register = extract, extract.register
        self._source, self._hide_gone = source, hide_gone
        self._sources = {source} if source else extract.sources
        self.remarks = Tally()

    def update(self, domain: str) -> Changes:
        changes = Changes()
        for namesakes in self._register.namesakes(domain):
            for twins in gather_twins(namesakes):
                self._put(twins, changes)
        for item in self._register.unmatched(domain):
            self._hide_if_gone(domain, item, changes)
        return changes

    def _put(self, twins: list[Place], changes: Changes) -> None:
        place = merged(twins)
        for twin in twins[1:]:
            self._extract.skipped.add(MAPPED_TWICE, twin.name)
        stored = self._stored_as(twins)
        if stored is not None:
            self._check_same_place(place, stored)
            self._register.match(place.domain, stored.item_id)
            place = place._replace(item_id=stored.item_id)
            if stored.deleted:
                self._extract.skipped.add("deleted from the catalogue before", place.name)
                return
        item, fields = updated(stored or Item(), self._as_item(place), self._source or place.source)
        if fields:
            self._register.add_write(place.domain, (item, fields))
        if stored is None:
            changes.new += 1
        elif "hidden" in fields:
            changes.back += 1
        else:
            changes.kept += 1
            changes.updated += bool(fields)
            changes.unchanged += not fields

    def _stored_as(self, twins: list[Place]) -> Item | None:
        """A place keeps its id, and so its ratings, when its point is redrawn as a building."""
        place = twins[0]
        found = [item for twin in twins if (item := self._register.stored(place.domain, twin.item_id))]
        has_users_id = place.source == GEOJSON and not place.item_id.startswith(MADE_ID)
        if not found and not has_users_id:
            found = [
                item
                for item in self._register.stored_namesakes(place, surroundings(twins[-1]))
                if Provenance.of(item).source in self._sources
                and not self._register.has_place(place.domain, item.item_id)
            ]
        return min(found, key=lambda item: Provenance.of(item).gone, default=None)

    def _check_same_place(self, place: Place, stored: Item) -> None:
        """Two files may each number their features from 1."""
        if (
            place.source == GEOJSON
            and stored.HasField("position")
            and plain_tag(stored.name) not in ("", plain_tag(place.name))
            and not place.box.widened(_MOVED_METRES).touches(_point(stored))
        ):
            raise invalid(
                self._extract.name,
                f"{named(place.name, place.item_id)} would replace {quote(stored.name)}, which "
                "is elsewhere; give the features ids of their own, or none; nothing was stored",
            )

    def _as_item(self, place: Place) -> Item:
        is_schedule = len(place.hours) <= limits.HOURS_CHARACTERS and is_hours(place.hours)
        if place.hours and not is_schedule:
            remark = f"{named(place.name, place.item_id)} has {quote(place.hours)}"
            self.remarks.add("kept with unknown hours, since the text is no schedule", remark)
        latitude, longitude = place.box.centre
        return Item(
            item_id=place.item_id,
            name=place.name,
            description=place.description,
            brand=place.brand,
            tags=place.tags[: limits.TAGS],
            position=Position(latitude=latitude, longitude=longitude),
            hours=place.hours if is_schedule else "",
        )

    def _hide_if_gone(self, domain: str, item: Item, changes: Changes) -> None:
        """What the user has hidden, or has let back in, stays as it is."""
        provenance = Provenance.of(item)
        if item.hidden or provenance.gone or provenance.source not in self._sources:
            return
        if self._register.is_known(item.item_id):
            changes.closed += 1
            self.remarks.add("to hide, as closed or no longer such a place", named(item.name, item.item_id))
        elif self._source or self._is_in_area(item):
            changes.gone += 1
            changes.gone_shapes.add(item.item_id.partition("/")[0])
            if not self._hide_gone:
                self.remarks.add("no longer in the file, which --hide-gone would hide", quote(item.name))
                return
            self.remarks.add("to hide, as no longer in the file", named(item.name, item.item_id))
        else:
            return
        self._register.add_write(domain, hidden_as_gone(item))

    def _is_in_area(self, item: Item) -> bool:
        area = self._extract.area
        return area is not None and area.widened(_AROUND_EXTRACT_METRES).touches(_point(item))


def _point(item: Item) -> Box:
    return Box(*(item.position.latitude, item.position.longitude) * 2)
