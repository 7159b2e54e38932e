"""What a refresh fits for a domain. It holds nothing about any one user."""

import time
import zlib
from dataclasses import dataclass, field

import numpy as np

from cdgrs_domain.data.catalogue import Catalogue, Details
from cdgrs_domain.data.matrix import of_rows
from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.traits import Traits
from cdgrs_domain.models.baseline import Baseline
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.ctr import TopicModel, TopicSpace
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.next_outing import OutingFit
from cdgrs_domain.models.sparse_vector import places_of
from cdgrs_domain.models.state import DomainState, ItemMap

_MOST_ARRIVALS, _FEW_ARRIVALS = 0.2, 10  # More new items than this share and this number came in bulk.
_NEW_SECONDS = 30 * 86_400


@dataclass(frozen=True)
class DomainFit:
    """Arrays by the item's place in `item_ids`. Its stored form is this class, packed."""

    item_ids: list[str]
    arrivals: np.ndarray
    text_marks: np.ndarray
    item_reputations: np.ndarray
    leniency: np.ndarray
    carry: dict[str, float]
    factors: np.ndarray
    topics: TopicModel
    blend: BlendFit
    outings: OutingFit = field(default_factory=OutingFit)

    def arrivals_at(self, places: np.ndarray, vacant: np.ndarray) -> np.ndarray:
        """Return when each item arrived, in seconds since 1970: now, for one that is newer than the fit.

        `places` has each item's place in the fit, or -1. Items that come in bulk are a catalogue being
        loaded, not places that have just opened. They have 0.
        """
        arrivals, newer = of_rows(self.arrivals, places), places < 0
        arrivals[vacant], newer[vacant] = 0, False
        if newer.sum() <= max(_MOST_ARRIVALS * (len(places) - len(vacant)), _FEW_ARRIVALS):
            arrivals[newer] = time.time()
        return arrivals


def text_mark(text: str) -> int:
    """Return a number that tells whether an item's text has changed since the fit."""
    return zlib.crc32(text.encode())


class LoadedFit:
    """A fit, in one replica's item rows."""

    def __init__(self, fitted: DomainFit, catalogue: Catalogue) -> None:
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
        return places_of(self._rows, n_items)

    def state(self, ratings: Ratings, scale: Scale, traits: Traits, vacant: np.ndarray) -> DomainState:
        """Return the domain as it is now, with this fit."""
        fitted, n_items = self.fitted, ratings.matrix.n_items
        fit_rows = self.fit_rows(n_items)
        return DomainState(
            ratings,
            scale,
            traits,
            Baseline(ratings.matrix, of_rows(fitted.leniency, fit_rows), fitted.carry, traits.listings),
            ItemMap(self._rows, fit_rows),
            vacant,
            new=fitted.arrivals_at(fit_rows, vacant) > time.time() - _NEW_SECONDS,
            embedding=Embedding(fitted.factors, fit_rows),
            topics=self.space,
        )
