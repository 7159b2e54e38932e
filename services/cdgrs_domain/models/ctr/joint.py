"""The joint update: θ moves toward both the words and the item's vector, and the topics follow."""

import numpy as np
from numba import njit

from cdgrs_domain.models.ctr.lda import Lda, topics_from_counts
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.words import Corpus


class JointTopics:
    """θ and β during a fit, whose loss is −Σ n_jw log(θ_j · β_w) − α Σ log θ_jk − η Σ log β_wk."""

    def __init__(self, corpus: Corpus, lda: Lda) -> None:
        self._corpus = corpus
        self._expect(lda)

    def update(self, rated: np.ndarray, item_vectors: np.ndarray, penalty: float) -> None:
        """Take one EM step on that loss + λ_v/2 Σ |v_j − θ_j|², the sum being over the `rated` items.

        Both maximisations are exact, so that the sum never rises. An item without text keeps θ = 0.
        """
        counts = self._topic_counts
        theta = counts / counts.sum(axis=1, keepdims=True)
        _pull_on_simplex(
            theta, counts, rated, item_vectors, penalty, SETTINGS.newton_steps, SETTINGS.simplex_tolerance
        )
        theta[~self._corpus.has_text] = 0
        self._expect(Lda(theta, topics_from_counts(self._word_counts)))

    def _expect(self, lda: Lda) -> None:
        counts, alpha = self._corpus.counts, SETTINGS.theta_prior / lda.theta.shape[1]
        self.lda = lda
        self._topic_counts = np.full_like(lda.theta, alpha)
        self._word_counts = np.zeros_like(lda.word_topics)
        _share_words(
            counts.indptr, counts.indices, counts.data,
            lda.theta, lda.word_topics, self._topic_counts, self._word_counts,
        )  # fmt: skip


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _share_words(
    indptr: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    theta: np.ndarray,
    word_topics: np.ndarray,
    topic_counts: np.ndarray,
    word_counts: np.ndarray,
) -> None:
    """Share each word among topics by θ_k β_wk, and add the shares up by item and by word."""
    for item in range(len(theta)):
        for entry in range(indptr[item], indptr[item + 1]):
            word = columns[entry]
            probability = np.float32(0)
            for k in range(theta.shape[1]):
                probability += theta[item, k] * word_topics[word, k]
            # share_k = n_jw θ_jk β_wk / (θ_j · β_w)
            scale = counts[entry] / probability
            for k in range(theta.shape[1]):
                share = scale * theta[item, k] * word_topics[word, k]
                topic_counts[item, k] += share
                word_counts[word, k] += share


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _pull_on_simplex(
    theta: np.ndarray,
    topic_counts: np.ndarray,
    items: np.ndarray,
    vectors: np.ndarray,
    penalty: float,
    steps: int,
    tolerance: float,
) -> None:
    """Set θ of `items` to the minimum of λ/2 |v − θ|² − Σ s_k log θ_k on the simplex.

    With multiplier μ, θ_k is the positive root of λθ² + (μ − λ v_k) θ − s_k. Their sum is convex and
    falls with μ, so Newton's method finds the μ at which it is 1.
    """
    for row, item in enumerate(items):
        # Start from μ = Σ s_k + λ θ_k (v_k − θ_k), which is exact if θ is the minimum already.
        multiplier = 0.0
        for k in range(theta.shape[1]):
            multiplier += topic_counts[item, k] + penalty * theta[item, k] * (
                vectors[row, k] - theta[item, k]
            )
        for _ in range(steps):
            total = slope = 0.0
            for k in range(theta.shape[1]):
                # θ_k = (√(c² + 4λ s_k) − c) / 2λ with c = μ − λ v_k, and dθ_k/dμ = −θ_k / √(c² + 4λ s_k)
                linear = multiplier - penalty * vectors[row, k]
                root = np.sqrt(linear * linear + 4 * penalty * topic_counts[item, k])
                share = (root - linear) / (2 * penalty)
                theta[item, k] = share
                total += share
                slope += share / root
            if abs(total - 1) < tolerance:
                break
            multiplier += (total - 1) / slope
