"""One person's `blend` score as a sum of parts, kept small so that many can be remembered."""

from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs_domain.models.sparse_vector import SparseVector


class Features(NamedTuple):
    """What the parts of all members share."""

    priors: np.ndarray  # signals × items
    profiles: np.ndarray  # columns × the profiled items
    profiled: np.ndarray  # the item of each profile, or -1 if it is gone
    profile_of: np.ndarray  # the profile of each item, or -1


class Weighed(NamedTuple):
    """The parts in order: the priors together, each row of `tastes`, each vote, and the text."""

    features: Features
    priors: np.ndarray
    tastes: np.ndarray
    votes: list[SparseVector]
    text: np.ndarray | None

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for part in self.votes) + (0 if self.text is None else self.text.nbytes)

    def total(self) -> np.ndarray:
        """Return the sum for every item."""
        features = self.features
        logits = self.priors @ features.priors
        if len(self.tastes):
            add_profiled(features.profiled, self.tastes.sum(axis=0) @ features.profiles, logits)
        for part in self.votes:
            part.add_to(logits)
        if self.text is not None:
            logits += self.text
        return logits

    def compact(self) -> "Weighed":
        """Return it with the digits that an explanation needs."""
        return self if self.text is None else self._replace(text=self.text.astype(np.float16))

    def parts(self, items: np.ndarray) -> np.ndarray:
        """Return parts × items."""
        (priors, profiles, _, profile_of), votes = self.features, self.votes
        own = len(votes) + (self.text is not None)
        parts = shared_parts(priors, profiles, profile_of, self.priors, self.tastes, items, own)
        for row, part in enumerate(votes, 1 + len(self.tastes)):
            parts[row] = part.at(items)
        if self.text is not None:
            parts[-1] = self.text[items]
        return parts


@njit(cache=True)
def add_profiled(profiled: np.ndarray, values: np.ndarray, logits: np.ndarray) -> None:
    for n, item in enumerate(profiled):
        if item >= 0:
            logits[item] += values[n]


@njit(cache=True)
def shared_parts(
    priors: np.ndarray,
    profiles: np.ndarray,
    profile_of: np.ndarray,
    prior_weights: np.ndarray,
    tastes: np.ndarray,
    items: np.ndarray,
    spare_rows: int,
) -> np.ndarray:
    """Return the priors' part, each taste's, and some rows of zeros."""
    parts = np.zeros((1 + len(tastes) + spare_rows, len(items)), np.float32)
    for n, item in enumerate(items):
        for signal, weight in enumerate(prior_weights):
            parts[0, n] += weight * priors[signal, item]
        if profile_of[item] >= 0:
            for column in range(tastes.shape[1]):
                for taste in range(len(tastes)):
                    parts[1 + taste, n] += tastes[taste, column] * profiles[column, profile_of[item]]
    return parts
