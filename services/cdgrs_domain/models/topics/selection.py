"""Choose the penalties, and whether to update the topics jointly, on held-out likes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from cdgrs_domain.models.topics.ctr import COLD_ROUNDS, WARM_ROUNDS, Factoriser
from cdgrs_domain.models.topics.lda import Lda
from cdgrs_domain.models.topics.model import CtrSettings, TopicModel
from cdgrs_domain.models.topics.words import Corpus

WITH_TEXT = (CtrSettings(10, 1), CtrSettings(15, 2), CtrSettings(3, 1), CtrSettings(2, 10))
# With θ = 0 only the product of the penalties matters: scaling U up and V down trades one for the other.
WITHOUT_TEXT = (CtrSettings(3, 3), CtrSettings(5, 5), CtrSettings(1.5, 1.5))
MIN_TRIALS = 50
MAX_TRIALS = 2000
MAX_RIVALS = 1000


def choose_settings(
    train_likes: sparse.csr_array, held_out_likes: sparse.csr_array, corpus: Corpus, lda: Lda, seed: int = 0
) -> TopicModel:
    """Return the fit to `train_likes` that ranks the held-out likes best; its `settings` are the choice.

    Both matrices have the same shape, and a held-out value of 1 is a like. With fewer than `MIN_TRIALS`
    of them to judge by, the first candidate is taken.
    """
    factoriser = Factoriser(train_likes, corpus, lda)
    rng = np.random.default_rng(seed)
    train, held_out = sparse.csr_array(train_likes), sparse.coo_array(held_out_likes)
    trials = [
        _Trials(train, held_out, pool, rng)
        for pool in (factoriser.rated, ~factoriser.rated & corpus.has_text)
    ]

    def attempt(settings: CtrSettings, start: TopicModel | None, rounds: int) -> tuple[float, TopicModel]:
        model, users = factoriser.fit(settings, start, rounds, seed)
        return sum(each.gain(users, model.item_vectors) for each in trials), model

    first, *others = WITH_TEXT if corpus.counts.nnz else WITHOUT_TEXT
    best = attempt(first, None, COLD_ROUNDS)
    if sum(len(each.users) for each in trials) < MIN_TRIALS:
        return best[1]
    for settings in others:
        best = max(best, attempt(settings, best[1], WARM_ROUNDS), key=lambda result: result[0])
    if corpus.counts.nnz:
        joint = replace(best[1].settings, joint=True)
        best = max(best, attempt(joint, best[1], WARM_ROUNDS), key=lambda result: result[0])
    return best[1]


class _Trials:
    """One held-out like for each of a sample of users, to be ranked among rivals from the same pool of items.

    Rated and unrated items are separate pools, because their scores are on different scales.
    """

    def __init__(
        self, train: sparse.csr_array, held_out: sparse.coo_array, pool: np.ndarray, rng: np.random.Generator
    ) -> None:
        usable = (held_out.data >= 1) & pool[held_out.col] & (np.diff(train.indptr) > 0)[held_out.row]
        entries = rng.permutation(np.flatnonzero(usable))
        entries = rng.permutation(entries[np.unique(held_out.row[entries], return_index=True)[1]])[
            :MAX_TRIALS
        ]
        self.users, self._liked = held_out.row[entries], held_out.col[entries]
        self._rivals = rng.permutation(np.flatnonzero(pool))[:MAX_RIVALS]
        known = train[self.users][:, self._rivals].tocoo()
        self._eligible = self._liked[:, None] != self._rivals
        self._eligible[known.row, known.col] = False

    def gain(self, user_vectors: np.ndarray, item_vectors: np.ndarray) -> float:
        """Return Σ 1 / log2(2 + rivals that score at least as high as the like)."""
        users = user_vectors[self.users]
        liked = (users * item_vectors[self._liked]).sum(axis=1, keepdims=True)
        ahead = (users @ item_vectors[self._rivals].T >= liked) & self._eligible
        return float((1 / np.log2(2 + ahead.sum(axis=1))).sum())
