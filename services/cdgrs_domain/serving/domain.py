"""One replica's domain: its data, its fits, and what it remembers of members between queries."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from cachetools import Cache, LRUCache

from cdgrs.user_context import EMBEDDING, DeclaredPeers, PeerLists, Sources, UserContext
from cdgrs.user_index import UserIndex
from cdgrs_domain.data.catalogue import Details
from cdgrs_domain.data.dataset import Dataset, StoredItem
from cdgrs_domain.data.ratings import History
from cdgrs_domain.models.base import UserBatch
from cdgrs_domain.models.fitted import DomainFit, LoadedFit
from cdgrs_domain.models.table import MODELS
from cdgrs_domain.serving.filters import ItemFilter
from cdgrs_domain.serving.freshness import Freshness
from cdgrs_domain.serving.scored_members import Preferences, ScoredMember, score_member
from cdgrs_domain.serving.view import DomainModels

_VIEW_SHARE, _VIEW_SECONDS = 0.01, 5.0
_SCORES_SHARE, _SCORES_SECONDS = 0.05, 50.0
_MIDDLE = 0.5  # of the scale


class Member(NamedTuple):
    """`mark` is equal for equal contexts, so that they need to be read only for new scores."""

    user_id: str
    key: int
    preferences: Preferences
    mark: int
    context: Callable[[], UserContext]
    vetoed_ids: Sequence[str] = ()


class _Remembered(NamedTuple):
    scored: ScoredMember
    asked: tuple[object, ...]
    freshness: Freshness


class Domain(Dataset):
    """A member's own writes count at once; other people's reach their scores within a minute."""

    def __init__(self, name: str, cache_bytes: int) -> None:
        super().__init__(name)
        self.fits: dict[int, LoadedFit] = {}
        self.published = 0
        self.user_index = UserIndex()
        self._views: dict[int, tuple[DomainModels, Freshness]] = {}
        self._item_filter: ItemFilter | None = None
        self._tie_breaks: list[np.ndarray] = []
        self._scored_members: LRUCache[tuple[int, str], _Remembered] = LRUCache(
            cache_bytes, lambda remembered: remembered.scored.nbytes
        )

    def update(self, entries: Mapping[int, StoredItem], histories: Mapping[int, History]) -> None:
        catalogue, size = self.catalogue, len(self.catalogue)
        rescore = any(
            _as_scored(entry.details) != _as_scored(catalogue.details.get(row))
            for row, entry in entries.items()
        )
        refilter = any(
            row >= size or (entry.hidden, entry.deleted) != (catalogue.hidden[row], catalogue.deleted[row])
            for row, entry in entries.items()
        )
        self._index_users(histories)
        super().update(entries, histories)
        rescore |= len(catalogue) != size
        if histories or rescore:
            self._tie_breaks = []
        for loaded in self.fits.values():
            for row, entry in entries.items():
                loaded.place(row, entry.details)
        if rescore:
            self._forget_scores()
        if (
            refilter
            or rescore
            or (
                histories
                and self._item_filter
                and not np.array_equal(self._item_filter.present, self.present())
            )
        ):
            self._item_filter = None
        for key in histories if self._scored_members else ():
            for model in MODELS:
                self._scored_members.pop((key, model), None)

    def set_fits(self, fits: Mapping[int, DomainFit | None], published: int) -> None:
        """Keep these generations' fits. None stands for one that is loaded already."""
        self.fits = {n: LoadedFit(fit, self.catalogue) if fit else self.fits[n] for n, fit in fits.items()}
        self._views = {n: view for n, view in self._views.items() if n in self.fits}
        if published != self.published:
            self.published = published
            self._forget_scores()

    def item_filter(self) -> ItemFilter:
        self._item_filter = self._item_filter or ItemFilter(self.catalogue, self.present())
        return self._item_filter

    def tie_breaks(self) -> list[np.ndarray]:
        """Return what settles equal scores: more likes, then better ratings, then the earlier id.

        Ratings count by how far they are above the middle of the scale, so a bad one is worse than none.
        """
        if not self._tie_breaks:
            items = self.ratings.matrix.items
            balance = (items.sums - _MIDDLE * items.counts).round(4)
            self._tie_breaks = [items.likes, balance, self.catalogue.ids.precedence]
        return self._tie_breaks

    def view(self, generation: int = 0) -> DomainModels:
        """Return the models of a generation if it is here, and otherwise those of the published one."""
        number = generation if generation in self.fits else self.published
        if number not in self._views or not self._views[number][1].holds(self.ratings):
            self._drop_expired_scores()
            view = DomainModels(self, self.fits.get(number))
            self._views[number] = view, Freshness.now(self.ratings, _VIEW_SHARE, _VIEW_SECONDS)
        return self._views[number][0]

    def people(self, keys: np.ndarray, context: UserContext, with_trust: bool) -> UserBatch:
        if not with_trust:
            context = context._replace(trusted=PeerLists(), credited=PeerLists(), declared=DeclaredPeers())
        if context.generation not in self.fits:  # Their embeddings are in a space that no fit here knows.
            names, features = context.sources
            features = features.copy()
            features[:, :, EMBEDDING] = 0
            context = context._replace(sources=Sources(names, features))
        return UserBatch(self.ratings.users.rows(keys), context)

    def scored(self, member: Member, model: str, with_trust: bool) -> ScoredMember:
        slot, asked = (member.key, model), (member.mark, member.preferences, with_trust)
        remembered = self._scored_members.get(slot)
        if remembered and remembered.asked == asked and remembered.freshness.holds(self.ratings):
            return remembered.scored
        person = self.people(np.array([member.key], np.uint64), member.context(), with_trust)
        view = self.view(person.context.generation)
        scored = score_member(view.model(model), view.state, self.catalogue, person, member.preferences)
        if scored.nbytes <= self._scored_members.maxsize:
            spread = random.uniform(0.5, 1)  # Scores that were computed together must not expire together.
            freshness = Freshness.now(self.ratings, _SCORES_SHARE * spread, _SCORES_SECONDS * spread)
            # It is no fresher than the view that it came from.
            self._scored_members[slot] = _Remembered(scored, asked, freshness._replace(edits=view.edits))
        return scored

    def _index_users(self, histories: Mapping[int, History]) -> None:
        """An empty history has no id, so this comes while the ratings still have it."""
        users, gone = self.ratings.users, []
        for key, history in histories.items():
            if history.user_id:
                self.user_index.put(history.user_id)
            else:
                gone.append(key)
        for row in users.rows(np.array(gone, np.uint64)).tolist() if gone else ():
            if row >= 0:
                self.user_index.remove(users.ids[row])

    def _drop_expired_scores(self) -> None:
        """Each keeps its view's arrays alive, which the cache does not count."""
        peek = partial(Cache.__getitem__, self._scored_members)  # This leaves the order of use alone.
        for slot in [slot for slot in self._scored_members if not peek(slot).freshness.holds(self.ratings)]:
            del self._scored_members[slot]

    def _forget_scores(self) -> None:
        self._views.clear()
        self._scored_members.clear()


def _as_scored(details: Details | None) -> object:
    """Return all that a score may depend on. Only filters read a price or hours, beyond their being given."""
    if details is None:
        return None
    rest = replace(details, price=None, hours="", time_zone="", provenance="")
    return rest, details.price is None, not details.hours
