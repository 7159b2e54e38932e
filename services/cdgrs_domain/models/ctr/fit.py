"""Fit user and item vectors by alternating least squares, with each item drawn toward its topics."""

import numpy as np
from scipy import sparse

from cdgrs_domain.models.ctr.joint import JointTopics
from cdgrs_domain.models.ctr.lda import Lda
from cdgrs_domain.models.ctr.least_squares import improve_all, whitening
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.topic_model import TopicModel, Tuning
from cdgrs_domain.models.ctr.words import Corpus


def fit_ctr(
    likes: sparse.csr_array,
    corpus: Corpus,
    lda: Lda,
    tuning: Tuning | None = None,
    *,
    start: TopicModel | None = None,
    rounds: int | None = None,
    seed: int = 0,
) -> TopicModel:
    """Fit to `likes`, users × items with r in [0, 1] stored for each rated pair.

    `start` is an earlier fit to the same corpus and LDA; it saves rounds, and supplies the tuning
    if none is given.
    """
    tuning = tuning or (start.tuning if start else Tuning())
    if rounds is None:
        rounds = SETTINGS.warm_rounds if start and start.rated.any() else SETTINGS.cold_rounds
    return Factoriser(likes, corpus, lda).fit(tuning, start, rounds, seed)[0]


class Factoriser:
    """Ratings and texts laid out for fitting. Users and items without a rating stay out.

    The loss, with confidence c = 1 on rated pairs and b elsewhere (Wang and Blei 2011, Eq. 7), is

        ½ Σ c_ij (r_ij − u_i · v_j)² + λ_u/2 Σ |u_i|² + λ_v/2 Σ |v_j − θ_j|²,

    plus the words' loss under the joint update.
    """

    def __init__(self, likes: sparse.csr_array, corpus: Corpus, lda: Lda) -> None:
        if likes.shape[1] != len(lda.theta):
            raise ValueError(f"likes has {likes.shape[1]} items, but there are {len(lda.theta)} texts")
        likes = sparse.csr_array(likes, dtype=np.float32)
        self._corpus, self._lda, self._n_users = corpus, lda, likes.shape[0]
        self.rated = np.bincount(likes.indices, minlength=likes.shape[1]) > 0
        self._users, self._items = np.flatnonzero(np.diff(likes.indptr)), np.flatnonzero(self.rated)
        self._by_user = likes[self._users][:, self._items]
        self._by_item = self._by_user.T.tocsr()

    def fit(
        self, tuning: Tuning, start: TopicModel | None, rounds: int, seed: int
    ) -> tuple[TopicModel, np.ndarray]:
        """Return the model, and the users × K vectors of its last round."""
        lda = start.lda if start and tuning.joint else self._lda
        joint = JointTopics(self._corpus, lda) if tuning.joint and self._corpus.counts.nnz else None
        theta = lda.theta[self._items]
        items = self._first_vectors(theta, start, seed)
        users = np.zeros((len(self._users), items.shape[1]), np.float32)
        item_gram = items.T @ items
        for _ in range(rounds):
            users = improve_all(
                self._by_user, users, items, item_gram, tuning.user_penalty, None, SETTINGS.gradient_steps
            )
            user_gram = users.T @ users
            items = improve_all(
                self._by_item, items, users, user_gram, tuning.item_penalty, theta, SETTINGS.gradient_steps
            )
            item_gram = items.T @ items
            if joint:
                joint.update(self._items, items, tuning.item_penalty)
                lda, theta = joint.lda, joint.lda.theta[self._items]

        item_vectors = lda.theta.copy()
        item_vectors[self._items] = items
        user_vectors = np.zeros((self._n_users, items.shape[1]), np.float32)
        user_vectors[self._users] = users
        tfidf = self._corpus.tfidf
        model = TopicModel(
            tuning=tuning,
            vocabulary=self._corpus.vocabulary,
            lda=lda,
            item_vectors=item_vectors,
            rated=self.rated,
            whitener=whitening(item_gram, tuning.user_penalty)[0],
            tfidf_indptr=tfidf.indptr,
            tfidf_columns=tfidf.indices,
            tfidf_weights=tfidf.data,
        )
        return model, user_vectors

    def _first_vectors(self, theta: np.ndarray, start: TopicModel | None, seed: int) -> np.ndarray:
        """Start from the earlier fit or from θ, and at random where that is zero, which is a fixed point."""
        items = start.item_vectors[self._items] if start else theta.copy()
        blank = np.flatnonzero(~items.any(axis=1))
        scale = np.float32(SETTINGS.warm_noise if start and start.rated.any() else SETTINGS.cold_noise)
        items[blank] = scale * np.random.default_rng(seed).standard_normal(items[blank].shape, np.float32)
        return items
