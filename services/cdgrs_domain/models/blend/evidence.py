"""One person's signals, each in the form that is cheapest to work with."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from cdgrs_domain.models.base import POPULARITY, TOPICS, Cause
from cdgrs_domain.models.blend.embedding import RANK
from cdgrs_domain.models.blend.taste import REMOTE_RANK
from cdgrs_domain.models.blend.weighed import Features, Weighed
from cdgrs_domain.models.blend.weights import SIGNAL
from cdgrs_domain.models.sparse_vector import SparseVector

PRIORS = slice(SIGNAL["new"] + 1)

# A profile's columns, and the signal that each belongs to.
LOCAL, LOCAL_NICHE = slice(RANK), RANK
REMOTE, REMOTE_NICHE = slice(RANK + 1, RANK + 1 + REMOTE_RANK), RANK + 1 + REMOTE_RANK
COLUMNS = np.array(
    [
        SIGNAL[name]
        for name in ["taste"] * RANK + ["niche"] + ["remote_taste"] * REMOTE_RANK + ["remote_niche"]
    ]
)
_TASTE_SIGNALS = np.unique(COLUMNS)
_COLUMNS_OF = (_TASTE_SIGNALS[:, None] == COLUMNS).astype(np.float32)


@dataclass(slots=True)
class Evidence:
    features: Features
    history: int
    taste_causes: list[Cause]
    tastes: np.ndarray  # for each of those causes, a coefficient for each column of the profiles
    votes: list[tuple[int, Cause, SparseVector]] = field(default_factory=list)
    # A value for each item, under its signal and under the one that counts for unrated items only.
    text: list[tuple[int, int, np.ndarray]] = field(default_factory=list)
    topic_words: Callable[[int], Sequence[str]] = lambda item: ()

    @property
    def voted_items(self) -> np.ndarray:
        """The items that their co-visitors have rated or visited."""
        voted = [lifts.items for signal, _, lifts in self.votes if signal == SIGNAL["vote"]]
        return voted[0] if voted else np.zeros(0, np.int32)

    def table(self, items: np.ndarray) -> np.ndarray:
        """Return signals × items."""
        table, features = np.zeros((len(SIGNAL), len(items)), np.float32), self.features
        table[PRIORS] = features.priors.take(items, axis=1)
        if len(self.tastes):
            places = features.profile_of[items]
            profiles = features.profiles.take(places, axis=1)
            table[_TASTE_SIGNALS] = (_COLUMNS_OF * self.tastes.sum(axis=0)) @ profiles * (places >= 0)
        for signal, _, lifts in self.votes:
            table[signal] = lifts.at(items)
        for signal, unrated_signal, values in self.text:
            table[signal], table[unrated_signal] = values[items], values[items] * table[SIGNAL["unrated"]]
        return table

    def weighed(self, weights: np.ndarray) -> tuple[list[Cause], Weighed]:
        """Return `weights @ table` in parts, and the cause of each."""
        causes, unrated, text = (
            [POPULARITY, *self.taste_causes],
            self.features.priors[SIGNAL["unrated"]],
            None,
        )
        causes += [cause for _, cause, _ in self.votes]
        votes = [SparseVector(lifts.items, weights[signal] * lifts.values) for signal, _, lifts in self.votes]
        if self.text:
            causes.append(TOPICS)
            text = np.add(
                *(values * (weights[own] + weights[extra] * unrated) for own, extra, values in self.text)
            )
        return causes, Weighed(self.features, weights[PRIORS], self.tastes * weights[COLUMNS], votes, text)
