"""Latent Dirichlet allocation: the topics of a corpus, and the topic proportions θ of a text."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.words import Corpus


@dataclass(frozen=True, eq=False)
class Lda:
    """Topics of a corpus. Without any text there are no words, and θ is zero."""

    theta: np.ndarray  # items × K; a row sums to 1, or is zero for an item without text
    word_topics: np.ndarray  # words × K; a column is one topic's distribution β over the words


def topic_count(corpus: Corpus) -> int:
    """Return K: what the catalogue's size calls for, or more where the text can fill them."""
    n_items, n_words = corpus.counts.shape
    for_ratings = np.clip(
        SETTINGS.topics_per_root_item * np.sqrt(n_items),
        SETTINGS.fewest_topics,
        SETTINGS.most_topics_for_ratings,
    )
    for_text = min(
        SETTINGS.topics_per_root_token * np.sqrt(corpus.counts.sum()),
        n_words / SETTINGS.words_per_topic,
        SETTINGS.most_topics,
    )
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
    _infer_all(
        counts.indptr,
        counts.indices,
        counts.data,
        word_topics,
        theta,
        SETTINGS.theta_prior,
        SETTINGS.inference_steps,
    )
    return Lda(theta, word_topics)


def topics_from_counts(word_counts: np.ndarray) -> np.ndarray:
    """Return β from the words × K counts of how often each word was drawn from each topic."""
    # β_wk = (n_wk + η) / Σ_w (n_wk + η)
    smoothed = word_counts + np.float32(SETTINGS.word_prior)
    return smoothed / smoothed.sum(axis=0, dtype=np.float64).astype(np.float32)


def infer_theta(word_topics: np.ndarray, counts: np.ndarray, prior: float, steps: int) -> np.ndarray:
    """Return a text's θ from its words' rows of β, by EM: θ_k ∝ α + θ_k Σ_w n_w β_wk / (β_w · θ)."""
    k = word_topics.shape[1]
    theta = np.full(k, 1 / k, np.float32)
    alpha, total = np.float32(prior / k), np.float32(prior + counts.sum())
    for _ in range(steps):
        theta = (alpha + theta * np.dot(counts / np.dot(word_topics, theta), word_topics)) / total
    return theta


_infer_theta = njit(cache=True, nogil=True, error_model="numpy")(infer_theta)


@njit(cache=True, nogil=True)
def _infer_all(
    indptr: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
    word_topics: np.ndarray,
    theta: np.ndarray,
    prior: float,
    steps: int,
) -> None:
    for item in range(len(theta)):
        start, end = indptr[item], indptr[item + 1]
        if end > start:
            inferred = _infer_theta(word_topics[columns[start:end]], counts[start:end], prior, steps)
            for topic in range(len(inferred)):
                theta[item, topic] = inferred[topic]


def _sample_topics(corpus: Corpus, k: int, seed: int) -> np.ndarray:
    """Return words × K counts from collapsed Gibbs sampling, over a sample of the texts if they are many."""
    import tomotopy  # Only a fit needs it; a replica that serves never loads it.

    counts = corpus.counts
    items = np.random.default_rng(seed).permutation(np.flatnonzero(corpus.has_text))
    items = items[np.cumsum(counts.sum(axis=1)[items]) <= SETTINGS.most_sampled_tokens]
    names = np.array([str(column) for column in range(counts.shape[1])], object)
    repeats = counts.data.astype(np.intp)
    sampler = tomotopy.LDAModel(k=k, alpha=SETTINGS.theta_prior / k, eta=SETTINGS.word_prior, seed=seed)
    sampler.optim_interval = 0
    for item in items.tolist():
        entries = slice(counts.indptr[item], counts.indptr[item + 1])
        sampler.add_doc(names[counts.indices[entries].repeat(repeats[entries])].tolist())
    sampler.train(SETTINGS.gibbs_sweeps, workers=1)

    word_counts = np.zeros((counts.shape[1], k), np.float32)
    columns = np.array([int(name) for name in sampler.used_vocabs])
    for topic in range(k):
        word_counts[columns, topic] = sampler.get_topic_word_dist(topic, normalize=False)
    return np.maximum(word_counts - np.float32(SETTINGS.word_prior), 0)
