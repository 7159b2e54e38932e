"""Choose the penalties, and whether to update the topics jointly, on held-out likes."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from cdgrs_domain.models.ctr.fit import Factoriser
from cdgrs_domain.models.ctr.lda import Lda
from cdgrs_domain.models.ctr.settings import SETTINGS
from cdgrs_domain.models.ctr.topic_model import TopicModel, Tuning
from cdgrs_domain.models.ctr.words import Corpus


def tune(
    train_likes: sparse.csr_array, held_out_likes: sparse.csr_array, corpus: Corpus, lda: Lda, seed: int = 0
) -> TopicModel:
    """Return the fit to `train_likes` that ranks the held-out likes best; its `tuning` is the choice.

    Both matrices have the same shape, and a held-out value of 1 is a like. With fewer than `fewest_trials`
    of them to judge by, the first candidate is taken.
    """
    factoriser = Factoriser(train_likes, corpus, lda)
    rng = np.random.default_rng(seed)
    train, held_out = sparse.csr_array(train_likes), sparse.coo_array(held_out_likes)
    trials = [
        _HeldOutLikes(train, held_out, pool, rng)
        for pool in (factoriser.rated, ~factoriser.rated & corpus.has_text)
    ]

    def attempt(tuning: Tuning, start: TopicModel | None, rounds: int) -> tuple[float, TopicModel]:
        model, users = factoriser.fit(tuning, start, rounds, seed)
        return sum(each.gain(users, model.item_vectors) for each in trials), model

    penalties = SETTINGS.penalties_with_text if corpus.counts.nnz else SETTINGS.penalties_without_text
    first, *others = (Tuning(*pair) for pair in penalties)
    best = attempt(first, None, SETTINGS.cold_rounds)
    if sum(len(each.users) for each in trials) < SETTINGS.fewest_trials:
        return best[1]
    for tuning in others:
        best = max(best, attempt(tuning, best[1], SETTINGS.warm_rounds), key=lambda result: result[0])
    if corpus.counts.nnz:
        joint = replace(best[1].tuning, joint=True)
        best = max(best, attempt(joint, best[1], SETTINGS.warm_rounds), key=lambda result: result[0])
    return best[1]


class _HeldOutLikes:
    """One held-out like for each of a sample of users, to be ranked among rivals from the same pool of items.

    Rated and unrated items are separate pools, because their scores are on different scales.
    """

    def __init__(
        self, train: sparse.csr_array, held_out: sparse.coo_array, pool: np.ndarray, rng: np.random.Generator
    ) -> None:
        usable = (held_out.data >= 1) & pool[held_out.col] & (np.diff(train.indptr) > 0)[held_out.row]
        entries = rng.permutation(np.flatnonzero(usable))
        one_per_user = entries[np.unique(held_out.row[entries], return_index=True)[1]]
        entries = rng.permutation(one_per_user)[: SETTINGS.most_trials]
        self.users, self._liked = held_out.row[entries], held_out.col[entries]
        self._rivals = rng.permutation(np.flatnonzero(pool))[: SETTINGS.most_rivals]
        known = train[self.users][:, self._rivals].tocoo()
        self._eligible = self._liked[:, None] != self._rivals
        self._eligible[known.row, known.col] = False

    def gain(self, user_vectors: np.ndarray, item_vectors: np.ndarray) -> float:
        """Return Σ 1 / log2(2 + rivals that score at least as high as the like)."""
        users = user_vectors[self.users]
        liked = (users * item_vectors[self._liked]).sum(axis=1, keepdims=True)
        ahead = (users @ item_vectors[self._rivals].T >= liked) & self._eligible
        return float((1 / np.log2(2 + ahead.sum(axis=1))).sum())
