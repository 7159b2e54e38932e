"""Latent Dirichlet allocation: the topics of a corpus, and the topic proportions θ of a text."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from cdgrs_domain.models.topics.words import Corpus

MAX_TOPICS = 200
THETA_PRIOR = 1.0  # Pseudo-words in a text, spread over all topics.
WORD_PRIOR = 0.01  # Pseudo-occurrences of each word in each topic.
SWEEPS = 100
MAX_SAMPLED_TOKENS = 1_000_000
INFERENCE_STEPS = 12


@dataclass(frozen=True, eq=False)
class Lda:
    """Topics of a corpus. Without any text there are no words, and θ is zero."""

    theta: np.ndarray  # items × K; a row sums to 1, or is zero for an item without text
    word_topics: np.ndarray  # words × K; a column is one topic's distribution β over the words


def topic_count(corpus: Corpus) -> int:
    """Return K: up to 32 by the size of the catalogue, and up to 200 where the text can fill them."""
    n_items, n_words = corpus.counts.shape
    for_ratings = np.clip(1.5 * np.sqrt(n_items), 2, 32)
    for_text = min(np.sqrt(corpus.counts.sum()) / 4, n_words / 20, MAX_TOPICS)
    return int(max(for_ratings, for_text))


def fit_lda(corpus: Corpus, k: int | None = None, seed: int = 0) -> Lda:
    """Find `k` topics (by default `topic_count`). The same seed gives the same result on one machine.

    θ is inferred from the finished topics, not read from the sampler: that is less noisy, and a text
    gets the same θ whether it was in the corpus or is placed later.
    """
    k = topic_count(corpus) if k is None else k
    counts = corpus.counts
    theta = np.zeros((counts.shape[0], k), np.float32)
    if not counts.nnz:
        return Lda(theta, np.zeros((0, k), np.float32))
    word_topics = topics_from_counts(_sample_topics(corpus, k, seed))
    _infer_all(counts.indptr, counts.indices, counts.data, word_topics, theta)
    return Lda(theta, word_topics)


def topics_from_counts(word_counts: np.ndarray) -> np.ndarray:
    """Return β from the words × K counts of how often each word was drawn from each topic."""
    smoothed = word_counts + np.float32(WORD_PRIOR)
    return smoothed / smoothed.sum(axis=0, dtype=np.float64).astype(np.float32)


def infer_theta(word_topics: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return a text's θ from its words' rows of β, by EM: θ_k ∝ α + θ_k Σ_w n_w β_wk / (β_w · θ)."""
    k = word_topics.shape[1]
    theta = np.full(k, 1 / k, np.float32)
    alpha, total = np.float32(THETA_PRIOR / k), np.float32(THETA_PRIOR + counts.sum())
    for _ in range(INFERENCE_STEPS):
        theta = (alpha + theta * np.dot(counts / np.dot(word_topics, theta), word_topics)) / total
    return theta


_infer_theta = njit(cache=True, nogil=True, error_model="numpy")(infer_theta)


@njit(cache=True, nogil=True)
def _infer_all(
    indptr: np.ndarray, columns: np.ndarray, counts: np.ndarray, word_topics: np.ndarray, theta: np.ndarray
) -> None:
    for item in range(len(theta)):
        start, end = indptr[item], indptr[item + 1]
        if end > start:
            inferred = _infer_theta(word_topics[columns[start:end]], counts[start:end])
            for topic in range(len(inferred)):
                theta[item, topic] = inferred[topic]


def _sample_topics(corpus: Corpus, k: int, seed: int) -> np.ndarray:
    """Return words × K counts from collapsed Gibbs sampling, over a sample of the texts if they are many."""
    import tomotopy  # Only a fit needs it; a replica that serves never loads it.

    counts = corpus.counts
    items = np.random.default_rng(seed).permutation(np.flatnonzero(corpus.has_text))
    items = items[np.cumsum(counts.sum(axis=1)[items]) <= MAX_SAMPLED_TOKENS]
    names = np.array([str(column) for column in range(counts.shape[1])], object)
    repeats = counts.data.astype(np.intp)
    sampler = tomotopy.LDAModel(k=k, alpha=THETA_PRIOR / k, eta=WORD_PRIOR, seed=seed)
    sampler.optim_interval = 0
    for item in items.tolist():
        entries = slice(counts.indptr[item], counts.indptr[item + 1])
        sampler.add_doc(names[counts.indices[entries].repeat(repeats[entries])].tolist())
    sampler.train(SWEEPS, workers=1)

    word_counts = np.zeros((counts.shape[1], k), np.float32)
    columns = np.array([int(name) for name in sampler.used_vocabs])
    for topic in range(k):
        word_counts[columns, topic] = sampler.get_topic_word_dist(topic, normalize=False)
    return np.maximum(word_counts - np.float32(WORD_PRIOR), 0)
