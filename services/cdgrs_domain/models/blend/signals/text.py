"""How far an item's words are like those of the member's items."""

from collections.abc import Iterator

import numpy as np

from cdgrs_domain.models.base import TOPICS as BY_TOPICS
from cdgrs_domain.models.blend.signals.base import Evidence, Prior, Reading, Signal, SignalReader
from cdgrs_domain.models.ctr import TopicSpace
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import Dense

TOPICS = Signal("topics", Prior(0.3, 0.3, 0.3), BY_TOPICS, least=0.0)
"""log(1 + u · v / its mean over items), by the topic model."""
WORDS = Signal("words", Prior(1.5, 1.5, 1.5), BY_TOPICS, least=0.1)
"""The root of the TF-IDF cosine with the member's items, less that with the items that they dislike."""
UNRATED_TOPICS = Signal("unrated_topics", Prior(0.4, 0.4, 0.4), BY_TOPICS, least=0.0)
UNRATED_WORDS = Signal("unrated_words", Prior(2.5, 2.5, 2.5), BY_TOPICS, least=0.0)
"""The same two for items that nobody has rated, which have nothing else to be found by."""


class Text(SignalReader):
    signals = (TOPICS, WORDS, UNRATED_TOPICS, UNRATED_WORDS)

    def __init__(self, state: DomainState, fitted: None) -> None:
        self._space = state.topics if state.topics and state.topics.model.n_topics else None
        self._mean_over_items = state.mean_over_items
        self._unrated = state.ratings.matrix.by_item.length == 0

    def read(self, member: Evidence) -> Iterator[Reading]:
        if self._space is None or not len(member.items):
            return
        space, likes, size = self._space, member.affinities, len(self._unrated)
        topics = np.maximum(space.scores(space.user_vector(member.items, likes), size), 0)
        topics = np.log(1 + topics / max(self._mean_over_items(topics), 1e-12))
        words = np.sqrt(np.maximum(space.word_scores(member.items, likes, size), 0), dtype=np.float32)
        if (likes < 0).any():
            words -= self._repulsion(space, member)
        yield Reading(TOPICS, Dense(topics))
        yield Reading(WORDS, Dense(words))
        yield Reading(UNRATED_TOPICS, Dense(topics * self._unrated))
        yield Reading(UNRATED_WORDS, Dense(words * self._unrated))

    def _repulsion(self, space: TopicSpace, member: Evidence) -> np.ndarray:
        """The same root for the words in which dislikes prevail, times the dislikes' share of all pull."""
        cosines = space.word_scores(member.items, -member.affinities, len(self._unrated))
        share = -member.affinities.clip(max=0).sum() / np.abs(member.affinities).sum()
        return share * np.sqrt(np.maximum(cosines, 0))
