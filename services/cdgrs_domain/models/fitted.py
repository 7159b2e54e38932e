"""What a refresh fits for a domain. It holds nothing about any one user."""

import time
import zlib
from dataclasses import dataclass

import numpy as np

from cdgrs_domain.data.catalogue import Catalogue, Details
from cdgrs_domain.data.matrix import of_rows
from cdgrs_domain.models.blend.signals import Embedded
from cdgrs_domain.models.blend.taste import Tastes
from cdgrs_domain.models.topics import TopicModel, TopicSpace

_MOST_ARRIVALS = 0.2


@dataclass(frozen=True)
class Fitted:
    """Arrays by the item's place in `item_ids`. Its stored form is this class, packed."""

    item_ids: list[str]
    arrivals: np.ndarray
    text_marks: np.ndarray
    item_reputations: np.ndarray
    leniency: np.ndarray
    carry: dict[str, float]
    neighbour_weight: float
    factors: np.ndarray
    tastes: Tastes
    topics: TopicModel
    weights: np.ndarray


def text_mark(text: str) -> int:
    """Return a number that tells whether an item's text has changed since the fit."""
    return zlib.crc32(text.encode())


class Placed:
    """A fit, in one replica's item rows."""

    def __init__(self, fitted: Fitted, catalogue: Catalogue) -> None:
        self.fitted = fitted
        self._rows = catalogue.ids.rows(fitted.item_ids)
        self._marks = dict(zip(self._rows.tolist(), fitted.text_marks.tolist(), strict=True))
        self.space = TopicSpace(fitted.topics, self._rows)
        for row in self._marks.keys() - {-1} | catalogue.details.keys():
            self.place(row, catalogue.details.get(row))

    def place(self, row: int, details: Details | None) -> None:
        """Place an item by its text, if that is new."""
        text = details.text if details else ""
        if self._marks.get(row, text_mark("")) != text_mark(text):
            self._marks[row] = text_mark(text)
            self.space.place(row, text)

    def fit_rows(self, n_items: int) -> np.ndarray:
        """Return each item's place in the fit, or -1."""
        places = np.full(n_items + 1, -1)
        places[self._rows] = np.arange(len(self._rows))
        return places[:-1]

    def arrivals(self, n_items: int) -> np.ndarray:
        """Return when each item arrived, in seconds since 1970: now, for one that is newer than the fit.

        Items that come in bulk are a catalogue being loaded, not places that have just opened. They have 0.
        """
        places = self.fit_rows(n_items)
        now = time.time() if np.count_nonzero(places < 0) <= max(_MOST_ARRIVALS * n_items, 10) else 0
        return np.append(self.fitted.arrivals, now)[places]

    def embedded(self, n_items: int) -> Embedded:
        fitted = self.fitted
        return Embedded(
            fitted.factors, self.fit_rows(n_items), fitted.tastes, self._rows[fitted.tastes.items]
        )

    def leniency(self, n_items: int) -> np.ndarray:
        return of_rows(self.fitted.leniency, self.fit_rows(n_items))
