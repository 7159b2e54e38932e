"""A domain's models fitted without one fold's hidden ratings, and set against those ratings."""

import dataclasses
from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from cdgrs.user_context import DeclaredPeers, PeerLists, Sources, UserContext
from cdgrs_domain.data.matrix import Matrix, is_like
from cdgrs_domain.data.ratings import Ratings
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.models.base import Pairs, UserBatch
from cdgrs_domain.models.baseline import Baseline, fit_carry, fit_leniency
from cdgrs_domain.models.blend.model import Blend
from cdgrs_domain.models.blend.signals.base import TrainingData
from cdgrs_domain.models.blend.stored import BlendFit
from cdgrs_domain.models.ctr import TopicModel, TopicSpace
from cdgrs_domain.models.embedding import Embedding, fit_item_factors
from cdgrs_domain.models.neighbours import covisit
from cdgrs_domain.models.state import DomainState, ItemMap
from cdgrs_domain.training import holdout
from cdgrs_domain.training.snapshot import Snapshot
from cdgrs_domain.training.trials import Trial


class Fold:
    """`sources` and `declared` have a row for each user, and `trusted` one for each held-out user."""

    def __init__(
        self,
        snapshot: Snapshot,
        held: holdout.HoldOut,
        split: tuple[Matrix, sparse.csr_array],
        topics: TopicModel,
        sources: Sources,
        declared: DeclaredPeers,
        trusted: PeerLists,
    ) -> None:
        self._held, (self.train, self._hidden) = held, split
        train, items = self.train, np.arange(self.train.n_items)
        listings = snapshot.traits.listings
        leniency, factors = fit_leniency(train, listings), fit_item_factors(train)
        self._baseline = Baseline(train, leniency, fit_carry(train, leniency, sources, listings), listings)
        state = DomainState(
            Ratings.of(train),
            Scale(),
            snapshot.traits,
            self._baseline,
            ItemMap(items, items),
            vacant=items[:0],
            new=held.hidden_items,
            embedding=Embedding(factors, items),
            topics=TopicSpace(topics, items),
        )
        data = TrainingData(train, snapshot.traits, factors, sources)
        self._state, self._fit = state, BlendFit.uncalibrated(data, topics.lda.theta)
        self._blend = Blend(state, self._fit)
        own_sources = sources._replace(features=sources.features[:, held.users])
        context = UserContext.none(len(held.users))._replace(
            sources=own_sources, trusted=trusted, declared=declared.of_rows(held.users)
        )
        self._people = UserBatch(held.users, context)
        # An item of which nothing is left to know was not in the domain, as far as a user could tell.
        self._findable = (
            (train.by_item.length > 0) | snapshot.has_text | ~np.isnan(snapshot.traits.points[:, 0])
        )

    def trials(self, random: np.random.Generator) -> Iterator[Trial]:
        """Yield a trial for each held-out user who has a hidden like."""
        held, hidden = self._held, self._hidden
        for n, user in enumerate(held.users):
            part = slice(hidden.indptr[user], hidden.indptr[user + 1])
            likes = hidden.indices[part][is_like(hidden.data[part])]
            if len(likes := likes[self._findable[likes]]):
                # A warm user loses all of their likes of a hidden item, but only a fold of their others.
                share = 1 if n < len(held.cold_users) else 1 / holdout.SETTINGS.folds
                person = UserBatch(np.array([user]), self._people.context.only(n))
                yield Trial.of(
                    self._blend,
                    person,
                    self._findable,
                    likes,
                    np.where(held.hidden_items[likes], share, 1),
                    random,
                )

    def scorer(self, calibrated: BlendFit) -> Callable[[int], np.ndarray]:
        """Return what gives a held-out user's scores, by their row, with another fit's weights."""
        fit = dataclasses.replace(calibrated, parts=self._fit.parts, main_topics=self._fit.main_topics)
        blend = Blend(self._state, fit)
        positions = {user: n for n, user in enumerate(self._held.users.tolist())}
        return lambda user: blend.score(
            UserBatch(np.array([user]), self._people.context.only(positions[user]))
        ).scores.values()

    def star_errors(self) -> np.ndarray:
        """Return a column for each hidden rating: the residuals of enjoyment, then the baseline's error."""
        train, people, cells = self.train, self._people, self._hidden[self._held.users]
        pairs = Pairs(cells.indptr.astype(np.int64), cells.indices.astype(np.int64))
        residuals = self._blend.enjoyment.residuals(train, people, covisit(train, people.rows), pairs)
        return np.vstack([residuals, cells.data - self._baseline.predict(train, people, pairs)])[
            :, cells.data >= 0
        ]
