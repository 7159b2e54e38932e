"""What is known about items apart from their ratings, laid out for filtering."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from cdgrs.hours import timetable_of
from cdgrs_domain.data import geography
from cdgrs_domain.data.chain_index import ChainIndex
from cdgrs_domain.data.grid import Grid
from cdgrs_domain.data.hours import HoursTable
from cdgrs_domain.data.item_ids import ItemIds
from cdgrs_domain.data.lines import resized
from cdgrs_domain.data.listings import listing_of
from cdgrs_domain.data.tag_index import TagIndex
from cdgrs_domain.data.text.index import TextIndex
from cdgrs_domain.data.traits import Traits


@dataclass(frozen=True, slots=True)
class Details:
    """An item's entry in the catalogue. Its stored form is this class, packed."""

    name: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    position: tuple[float, ...] | None = None
    price: float | None = None
    hours: str = ""
    time_zone: str = ""
    brand: str = ""
    rating: float | None = None
    rating_count: int | None = None
    rating_scale: tuple[float, ...] | None = None
    provenance: str = ""

    @property
    def text(self) -> str:
        """The words that the topic model reads."""
        return " ".join(filter(None, (self.name, self.description, *self.tags)))

    @property
    def names(self) -> tuple[str, ...]:
        """What a search can call it."""
        return self.name, self.brand

    @property
    def about(self) -> tuple[str, ...]:
        """What else a search reads."""
        return *self.tags, self.description


class Catalogue:
    """Arrays by item row. An unknown price or position is NaN, and no chain is number 0.

    Unless it is `for_queries` it leaves out what only they read, which is most of the work of a write.
    """

    def __init__(self, for_queries: bool = True) -> None:
        self._for_queries = for_queries
        self.ids = ItemIds()
        self.details: dict[int, Details] = {}
        self.listed = np.zeros(0, bool)
        self.hidden = np.zeros(0, bool)
        self.deleted = np.zeros(0, bool)
        self.prices = np.zeros(0)
        self.points = np.zeros((0, 3))
        self.grid = Grid()
        self.hours = HoursTable()
        self._listings = np.zeros((0, 3), np.float32)
        self._chains = ChainIndex()
        self.text_index = TextIndex(self.details)
        self._tags = TagIndex()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def chain_of(self) -> np.ndarray:
        """Each item's chain. The caller must not change it."""
        return self._chains.chains()

    def settle(self) -> None:
        """Make room for the ids that were added."""
        self.ids.settle()
        if (size := len(self.ids)) > len(self.listed):
            self.listed, self.hidden, self.deleted = (
                resized(array, size) for array in (self.listed, self.hidden, self.deleted)
            )
            self.hours.reserve(size)
            self._chains.resize(size)
            self._listings = resized(self._listings, size, np.nan)
            self.prices, self.points = resized(self.prices, size, np.nan), resized(self.points, size, np.nan)

    def put(self, row: int, details: Details | None, hidden: bool, deleted: bool) -> None:
        """Set all that is known about an item."""
        self.listed[row], self.hidden[row], self.deleted[row] = details is not None, hidden, deleted
        before = self.details.pop(row, None)
        if details is not None:
            self.details[row] = details
        old, new = before or Details(), details or Details()
        self._tags.replace(row, old.tags, new.tags)
        self._chains.put(row, new.name, new.brand)
        self._listings[row] = listing_of(new)
        self.prices[row] = np.nan if new.price is None else new.price
        was_at = self.points[row].copy()
        self.points[row] = geography.point(*new.position) if new.position else np.nan
        if self._for_queries:
            self.text_index.note(row, before)
            self.grid.move(row, was_at, self.points[row])
            if new.hours or old.hours:
                self.hours.put(row, timetable_of(new.hours, new.time_zone, new.position))

    def count_tags(self, tags: Iterable[str]) -> tuple[np.ndarray, int]:
        """Return how many of the tags each item has, and how many distinct tags those are."""
        return self._tags.count(tags, len(self))

    def traits(self) -> Traits:
        return Traits(self.points, self._tags.table(len(self)), self._listings)
