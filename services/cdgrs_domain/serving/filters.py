"""Hard constraints. Each filter says which items pass, and all of them run before the list is cut."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from cdgrs.hours import Moment
from cdgrs_domain.data import geography
from cdgrs_domain.data.catalogue import Catalogue


@dataclass(frozen=True, slots=True)
class Constraints:
    """protos/cdgrs/v1/constraints.proto describes the fields. `near` has all the starting points."""

    near: Sequence[geography.Position] = ()
    within_km: float | None = None
    min_price: float | None = None
    max_price: float | None = None
    open_at: Moment | None = None
    open_minutes: int = 0
    any_tags: Sequence[str] = ()
    all_tags: Sequence[str] = ()
    no_tags: Sequence[str] = ()
    excluded: Sequence[str] = ()
    shortlist: Sequence[str] = ()
    visited: Literal["drop_if_any", "drop_if_all", "keep"] = "drop_if_any"
    keep_unknown: bool = False
    all_branches: bool = False


class _Asked(NamedTuple):
    wanted: Constraints
    histories: Sequence[np.ndarray]
    left: np.ndarray  # what has passed so far: a costly filter looks at nothing else


class ItemFilter:
    """The filters over one version of a catalogue. `present` marks the items that exist at all."""

    def __init__(self, catalogue: Catalogue, present: np.ndarray) -> None:
        self.catalogue = catalogue
        self.present = present
        self._visible = present & ~catalogue.hidden
        self._n_present, self._n_visible = int(present.sum()), int(self._visible.sum())

    def apply(
        self, wanted: Constraints, histories: Sequence[np.ndarray]
    ) -> tuple[np.ndarray, dict[str, int]]:
        """Return which items pass, and how many each filter removed of those that reached it."""
        allowed, left = self._visible.copy(), self._n_visible
        removed = {"hidden": self._n_present - left}
        asked = _Asked(wanted, histories, allowed)
        for name, passes in FILTERS.items():
            if (passing := passes(self, asked)) is not None:
                allowed &= passing
                removed[name] = left - (left := int(np.count_nonzero(allowed)))
        return allowed, {name: count for name, count in removed.items() if count}

    def marked(self, rows: np.ndarray) -> np.ndarray:
        """Return a mask of some rows, of which -1 is ignored."""
        mask = np.zeros(len(self._visible) + 1, bool)
        mask[rows] = True
        return mask[:-1]


def _shortlist(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    item_ids = asked.wanted.shortlist
    return item_filter.marked(item_filter.catalogue.ids.rows(item_ids)) if item_ids else None


def _excluded(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    item_ids = asked.wanted.excluded
    return ~item_filter.marked(item_filter.catalogue.ids.rows(item_ids)) if item_ids else None


def _visited(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    if asked.wanted.visited == "keep":
        return None
    rows = np.concatenate(asked.histories)
    if asked.wanted.visited == "drop_if_all":
        rows = np.flatnonzero(np.bincount(rows) == len(asked.histories))
    return ~item_filter.marked(rows)


def _tags(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    count, wanted, tests = item_filter.catalogue.count_tags, asked.wanted, []
    if wanted.any_tags:
        tests.append(count(wanted.any_tags)[0] > 0)
    if wanted.all_tags:
        tests.append(np.equal(*count(wanted.all_tags)))
    if wanted.no_tags:
        tests.append(count(wanted.no_tags)[0] == 0)
    return np.logical_and.reduce(tests) if tests else None


def _price(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    wanted = asked.wanted
    if wanted.min_price is None and wanted.max_price is None:
        return None
    return _between(item_filter.catalogue.prices, wanted.min_price, wanted.max_price, wanted.keep_unknown)


def _distance(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    wanted = asked.wanted
    if not wanted.near or wanted.within_km is None:
        return None
    catalogue = item_filter.catalogue
    rows = catalogue.grid.around(np.array([geography.point(*at) for at in wanted.near]), wanted.within_km)
    rows = np.flatnonzero(asked.left) if rows is None else rows[asked.left.take(rows)]
    passing = item_filter.marked(geography.within(catalogue.points, rows, wanted.near, wanted.within_km))
    return passing | np.isnan(catalogue.points[:, 0]) if wanted.keep_unknown else passing


def _hours(item_filter: ItemFilter, asked: _Asked) -> np.ndarray | None:
    wanted = asked.wanted
    if wanted.open_at is None:
        return None
    rows = np.flatnonzero(asked.left)
    states = item_filter.catalogue.hours.opening(rows, wanted.open_at, wanted.open_minutes)
    return item_filter.marked(rows[_between(states, 1, None, wanted.keep_unknown)])


def _between(values: np.ndarray, low: float | None, high: float | None, keep_unknown: bool) -> np.ndarray:
    inside = (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))
    return inside | np.isnan(values) if keep_unknown else inside


FILTERS: dict[str, Callable[[ItemFilter, _Asked], np.ndarray | None]] = {
    "shortlist": _shortlist,
    "excluded": _excluded,
    "visited": _visited,
    "tags": _tags,
    "price": _price,
    "distance": _distance,
    "hours": _hours,
}
