"""How far an item's words are like those of the member's items."""

from collections.abc import Iterator

import numpy as np

from cdgrs_domain.models.base import TOPICS as BY_TOPICS
from cdgrs_domain.models.blend.signals.base import Evidence, Family, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.ctr import TopicSpace
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense, OnSharedItems

_SPREAD = 0.3  # A catalogue's text may be a tag or a whole article, so its worth varies widely.

TOPICS = Signal("topics", Prior(0.2, 0.2, 0.3), BY_TOPICS, least=0.0, family=Family("topics", spread=_SPREAD))
"""log(1 + u · v / its mean over items), by the topic model."""
WORDS = Signal("words", Prior(1.0, 1.0, 1.5), BY_TOPICS, least=0.1, family=Family("words", spread=_SPREAD))
"""The root of the TF-IDF cosine with the member's items, less that with the items that they dislike."""
NEW_TOPICS = Signal("new_topics", Prior(0.4, 0.4, 0.4), BY_TOPICS, least=0.0)
NEW_WORDS = Signal("new_words", Prior(2.5, 2.5, 2.5), BY_TOPICS, least=0.0)
"""The same two for new items that nobody has rated yet, which have nothing else to be found by."""


class Text(SignalReader):
    signals = (TOPICS, WORDS, NEW_TOPICS, NEW_WORDS)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._space = state.topics if state.topics and state.topics.model.n_topics else None
        self._mean_over_items = state.mean_over_items
        self._new = np.flatnonzero(state.new & (state.ratings.matrix.by_item.length == 0)).astype(np.int32)

    def read(self, member: Evidence) -> Iterator[Reading]:
        if self._space is None or not len(member.items):
            return
        space, likes, size = self._space, member.affinities, member.matrix.n_items
        topics = np.maximum(space.scores(space.user_vector(member.items, likes), size), 0)
        topics = np.log(1 + topics / max(self._mean_over_items(topics), 1e-12))
        words = np.sqrt(np.maximum(space.word_scores(member.items, likes, size), 0), dtype=np.float32)
        if (likes < 0).any():
            words -= self._repulsion(space, member)
        yield Reading(TOPICS, Dense(topics))
        yield Reading(WORDS, Dense(words))
        if len(new := self._new):
            yield Reading(NEW_TOPICS, OnSharedItems(new, topics[new]))
            yield Reading(NEW_WORDS, OnSharedItems(new, words[new]))

    def _repulsion(self, space: TopicSpace, member: Evidence) -> np.ndarray:
        """The same root for the words in which dislikes prevail, times the dislikes' share of all pull."""
        cosines = space.word_scores(member.items, -member.affinities, member.matrix.n_items)
        share = -member.affinities.clip(max=0).sum() / np.abs(member.affinities).sum()
        return share * np.sqrt(np.maximum(cosines, 0))
