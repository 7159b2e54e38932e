"""What calibration learns from: for each held-out user, their hidden likes among rival items."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cdgrs_domain.models.base import UserBatch
from cdgrs_domain.models.blend.model import Blend
from cdgrs_domain.models.blend.signals.base import Reading
from cdgrs_domain.models.blend.weights import COLUMN, row_shares
from cdgrs_domain.models.selection import best


class TrialSettings(NamedTuple):
    likes: int = 40
    """The most hidden likes of one user that count."""
    close_rivals: int = 200
    """So many items that the prior weights rank highest for the user are all rivals."""
    sampled_rivals: int = 60
    """So many are drawn to stand for all the rest."""
    list_length: int = 10
    """A user's likes share the credit as they would in nDCG at this length."""


SETTINGS = TrialSettings()
_WIDTH = SETTINGS.likes + SETTINGS.close_rivals + SETTINGS.sampled_rivals
_IDEAL_GAINS = np.cumsum(1 / np.log2(np.arange(SETTINGS.list_length) + 2))


class Trial(NamedTuple):
    """One user's candidates, under a model that was fitted without their hidden ratings."""

    blend: Blend
    person: UserBatch
    items: np.ndarray
    signals: np.ndarray  # signals × candidates
    offsets: np.ndarray  # the log of how many items each candidate stands for
    targets: np.ndarray  # each one's credit as a like
    shares: np.ndarray  # how much each row of a table of weights counts for this user

    @classmethod
    def of(
        cls,
        blend: Blend,
        person: UserBatch,
        findable: np.ndarray,
        likes: np.ndarray,
        credits: np.ndarray,
        random: np.random.Generator,
    ) -> "Trial":
        member = blend.evidence(person)
        readings, unseen = blend.read(member), findable.copy()
        unseen[member.items] = False
        logits = blend.logits(member, readings)
        close = best(unseen, [logits, np.arange(len(unseen))], SETTINGS.close_rivals)
        unseen[likes] = False
        close = close[unseen[close]]
        unseen[close] = False
        rest = np.flatnonzero(unseen)
        sampled = random.choice(rest, min(len(rest), SETTINGS.sampled_rivals), replace=False)
        chosen = random.permutation(len(likes))[: SETTINGS.likes]
        items = np.concatenate([likes[chosen], close, sampled])
        offsets, targets = np.full(_WIDTH, -np.inf, np.float32), np.zeros(_WIDTH, np.float32)
        offsets[: len(items)] = 0
        offsets[len(items) - len(sampled) : len(items)] = np.log(max(len(rest), 1) / max(len(sampled), 1))
        targets[: len(chosen)] = credits[chosen] / _IDEAL_GAINS[min(len(chosen), SETTINGS.list_length) - 1]
        return cls(
            blend, person, items, _table(readings, items), offsets, targets, row_shares(len(member.items))
        )

    @property
    def is_cold(self) -> bool:
        """Whether all of the user's ratings here were hidden."""
        return bool(self.shares[0])

    def knowing(self, person: UserBatch) -> "Trial":
        """Return the same trial, had the cluster known something else about the user."""
        readings = self.blend.read(self.blend.evidence(person))
        return self._replace(person=person, signals=_table(readings, self.items))


def _table(readings: Sequence[Reading], items: np.ndarray) -> np.ndarray:
    signals = np.zeros((len(COLUMN), _WIDTH), np.float32)
    for reading in readings:
        signals[COLUMN[reading.signal], : len(items)] += reading.values.at(items)
    return signals
