"""The stored form of a fit: plain arrays, numbers and strings, with nothing about any one user."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.ctr.lda import Lda, infer_theta
from cdgrs_domain.models.ctr.least_squares import solve_one
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.words import Vocabulary
from cdgrs_domain.models.selection import largest

_DEFAULT_USER_PENALTY, _DEFAULT_ITEM_PENALTY = SETTINGS.penalties_with_text[0]


@dataclass(frozen=True)
class Tuning:
    """What `tune` chooses for a domain from its held-out likes."""

    user_penalty: float = _DEFAULT_USER_PENALTY  # λ_u: how strongly user vectors are drawn to zero
    item_penalty: float = _DEFAULT_ITEM_PENALTY  # λ_v: how strongly item vectors are drawn to θ
    joint: bool = False  # whether ratings may move θ and the topics

    def __post_init__(self) -> None:
        if not (self.user_penalty > 0 and self.item_penalty > 0):
            raise ValueError("user_penalty and item_penalty must be positive")


class Placement(NamedTuple):
    """Where a text lies. For an item without ratings, θ is also its vector v."""

    theta: np.ndarray
    columns: np.ndarray  # its known words
    tfidf: np.ndarray  # their weights


@dataclass(frozen=True, eq=False)
class TopicModel:
    """The result of `fit_ctr`. Item rows are in the order of the corpus's texts."""

    tuning: Tuning
    vocabulary: Vocabulary
    lda: Lda  # after the joint update, if there was one
    item_vectors: np.ndarray  # items × K
    rated: np.ndarray  # for each item, whether it had a rating in the fit
    whitener: np.ndarray  # K × K: the part of a user's system that all users share, inverted
    tfidf_indptr: np.ndarray  # the items × words TF-IDF matrix, in compressed rows
    tfidf_columns: np.ndarray
    tfidf_weights: np.ndarray

    @property
    def n_topics(self) -> int:
        """The number of topics that have words: K, or 0 in a domain without text."""
        return len(self.whitener) if self.vocabulary.words else 0

    def place(self, text: str) -> Placement:
        """Place a text that was not in the fit. With no known word, θ is zero."""
        columns, counts = self.vocabulary.count(text)
        if not len(columns):
            return Placement(np.zeros(len(self.whitener), np.float32), columns, counts)
        theta = infer_theta(
            self.lda.word_topics[columns], counts, SETTINGS.theta_prior, SETTINGS.inference_steps
        )
        return Placement(theta, columns, self.vocabulary.tfidf(columns, counts))

    def fold_in(self, item_vectors: np.ndarray, likes: np.ndarray) -> np.ndarray:
        """Return u = (V C Vᵀ + λ_u I)⁻¹ V C r for someone who rated these items; zero if there are none."""
        return solve_one(self.whitener, item_vectors, np.asarray(likes, np.float32))

    def top_words(self, topic: int, n: int, among: np.ndarray | None = None) -> list[str]:
        """Return a topic's words by β · log(β / mean β over topics), which passes over words common to all.

        Words that are no likelier in this topic than in others are left out. `among` limits the columns.
        """
        columns = np.arange(len(self.vocabulary.words)) if among is None else among
        if len(columns) > (shortlist := SETTINGS.word_shortlist * n):
            columns = columns[largest(self.lda.word_topics[columns, topic], shortlist)]
        rows = self.lda.word_topics[columns]
        relevance = rows[:, topic] * np.log(rows[:, topic] / rows.mean(axis=1))
        return [self.vocabulary.words[columns[index]] for index, _ in strongest(relevance, n)]


def strongest(values: np.ndarray, n: int) -> list[tuple[int, float]]:
    """Return the positions and values of the `n` largest positive values, largest first."""
    best = largest(values, n)
    return [
        (place, value) for place, value in zip(best.tolist(), values[best].tolist(), strict=True) if value > 0
    ]
