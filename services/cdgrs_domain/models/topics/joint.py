"""The joint update: θ moves toward both the words and the item's vector, and the topics follow."""

import numpy as np
from numba import njit

from cdgrs_domain.models.topics.lda import THETA_PRIOR, WORD_PRIOR, Lda, topics_from_counts
from cdgrs_domain.models.topics.words import Corpus


class JointTopics:
    """θ and β during a fit, with `loss` = −Σ n_jw log(θ_j · β_w) − α Σ log θ_jk − η Σ log β_wk."""

    def __init__(self, corpus: Corpus, lda: Lda) -> None:
        self._corpus = corpus
        self._expect(lda)

    def update(self, rated: np.ndarray, item_vectors: np.ndarray, penalty: float) -> None:
        """Take one EM step on `loss` + λ_v/2 Σ |v_j − θ_j|², the sum being over the `rated` items.

        Both maximisations are exact, so that the sum never rises. An item without text keeps θ = 0.
        """
        counts = self._topic_counts
        theta = counts / counts.sum(axis=1, keepdims=True)
        _pull_on_simplex(theta, counts, rated, item_vectors, penalty)
        theta[~self._corpus.has_text] = 0
        self._expect(Lda(theta, topics_from_counts(self._word_counts)))

    def _expect(self, lda: Lda) -> None:
        counts, alpha = self._corpus.counts, THETA_PRIOR / lda.theta.shape[1]
        self.lda = lda
        self._topic_counts = np.full_like(lda.theta, alpha)
        self._word_counts = np.zeros_like(lda.word_topics)
        likelihood = _share_words(
            counts.indptr, counts.indices, counts.data,
            lda.theta, lda.word_topics, self._topic_counts, self._word_counts,
        )  # fmt: skip
        self.loss = -float(
            likelihood
            + alpha * np.log(lda.theta[self._corpus.has_text]).sum(dtype=np.float64)
            + WORD_PRIOR * np.log(lda.word_topics).sum(dtype=np.float64)
        )


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _share_words(
    indptr: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    theta: np.ndarray,
    word_topics: np.ndarray,
    topic_counts: np.ndarray,
    word_counts: np.ndarray,
) -> float:
    """Share each word among topics by θ_k β_wk, sum by item and by word, and return the log-likelihood."""
    likelihood = 0.0
    for item in range(len(theta)):
        for entry in range(indptr[item], indptr[item + 1]):
            word = columns[entry]
            probability = np.float32(0)
            for k in range(theta.shape[1]):
                probability += theta[item, k] * word_topics[word, k]
            likelihood += counts[entry] * np.log(probability)
            scale = counts[entry] / probability
            for k in range(theta.shape[1]):
                share = scale * theta[item, k] * word_topics[word, k]
                topic_counts[item, k] += share
                word_counts[word, k] += share
    return likelihood


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _pull_on_simplex(
    theta: np.ndarray, topic_counts: np.ndarray, items: np.ndarray, vectors: np.ndarray, penalty: float
) -> None:
    """Set θ of `items` to the minimum of λ/2 |v − θ|² − Σ s_k log θ_k on the simplex.

    With multiplier μ, θ_k is the positive root of λθ² + (μ − λ v_k) θ − s_k. Their sum is convex and
    falls with μ, so Newton's method finds the μ at which it is 1.
    """
    for row, item in enumerate(items):
        multiplier = 0.0
        for k in range(theta.shape[1]):
            multiplier += topic_counts[item, k] + penalty * theta[item, k] * (
                vectors[row, k] - theta[item, k]
            )
        for _ in range(100):
            total = slope = 0.0
            for k in range(theta.shape[1]):
                linear = multiplier - penalty * vectors[row, k]
                root = np.sqrt(linear * linear + 4 * penalty * topic_counts[item, k])
                share = (root - linear) / (2 * penalty)
                theta[item, k] = share
                total += share
                slope += share / root
            if abs(total - 1) < 1e-7:
                break
            multiplier += (total - 1) / slope
