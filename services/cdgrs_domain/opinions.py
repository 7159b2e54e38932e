"""One member's opinion of every item: a model's scores, with their profile and their own history."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cdgrs.advice import Advisers
from cdgrs_domain import geography
from cdgrs_domain.memory.catalogue import Catalogue
from cdgrs_domain.memory.matrix import Matrix
from cdgrs_domain.memory.scale import DISLIKED
from cdgrs_domain.models.base import PROFILE, Basis, Cause, Model, People, Scoring
from cdgrs_domain.sparse_vector import ALL, Items, SparseVector

_PROFILE_STRENGTH = 3.0  # For someone without history, a liked tag makes an item e³ times as likely.
_HOME_KM = 3.0


class Wishes(NamedTuple):
    """The soft preferences of a profile."""

    liked_tags: tuple[str, ...] = ()
    home: tuple[float, float] | None = None


@dataclass(frozen=True, slots=True)
class Opinion:
    scoring: Scoring
    scores: np.ndarray
    bases: tuple[Basis, ...]
    known: bool
    history: np.ndarray  # the items that they have rated or visited
    history_values: np.ndarray
    visits: np.ndarray  # those that they have not rated
    personal_stars: SparseVector  # with their own ratings in place of the model's
    disliked: np.ndarray
    tilt: np.ndarray | None  # what the profile adds to the log of each score
    standing: float
    trust: dict[int, float]

    @property
    def nbytes(self) -> int:
        dense = self.scores.nbytes * (1 if self.tilt is None else 3)
        sparse = 2 * self.personal_stars.nbytes + self.disliked.nbytes + 2 * self.history.nbytes
        return (
            8_000
            + dense
            + sparse
            + self.scoring.nbytes
            + (0 if self.scoring.vouched is None else len(self.scores))
        )

    @property
    def causes(self) -> list[Cause]:
        return [*self.scoring.causes, *([] if self.tilt is None else [PROFILE])]

    def stars(self, items: Items) -> np.ndarray:
        """Return their ratings, own or predicted, in units of the scale."""
        usual, offset, _ = self.scoring.stars
        return usual[items] + np.float32(offset) + self.personal_stars.at(items)

    def explain(self, items: np.ndarray) -> np.ndarray:
        """Return causes × items."""
        parts = self.scoring.explain(items)
        return parts if self.tilt is None else np.vstack([parts, self.tilt[items]])


def form_opinion(
    model: Model, matrix: Matrix, catalogue: Catalogue, person: People, wishes: Wishes
) -> Opinion:
    scoring, advisers = model.score(person), person.advisers
    history, values = (array.copy() for array in matrix.by_user.line(person.rows[0]))
    scores, bases, tilt = scoring.scores, scoring.bases, None
    if model.personal and not model.in_stars and wishes != Wishes():
        tilt = _tilt(catalogue, wishes, len(history), advisers)
    if tilt is not None:
        scores, bases = scores * np.exp(tilt), (*bases, Basis.PROFILE)
        scores /= scores.sum()

    usual, offset, personal = scoring.stars
    expected, own, rated = usual + np.float32(offset), personal.at(ALL), history[values >= 0]
    own[rated] = values[values >= 0] - expected[rated]
    return Opinion(
        scoring=scoring,
        scores=scores,
        bases=bases,
        known=bool(len(history) or advisers.sources or wishes != Wishes()),
        history=history,
        history_values=values,
        visits=history[values < 0],
        personal_stars=SparseVector.of(own),
        disliked=np.flatnonzero(expected + own <= DISLIKED + 1e-6),
        tilt=tilt,
        standing=float(advisers.standings[0]),
        trust=dict(zip(advisers.trusted.keys.tolist(), advisers.trusted.weights.tolist(), strict=True)),
    )


def _tilt(catalogue: Catalogue, wishes: Wishes, history: int, advisers: Advisers) -> np.ndarray | None:
    """Return the profile's pull on each item, if any. It fades as ratings come to say more."""
    matches = np.sqrt(catalogue.count_tags(wishes.liked_tags)[0], dtype=np.float32)
    if wishes.home:
        matches += (
            np.nan_to_num(np.exp(-geography.distances_km(catalogue.points, wishes.home) / _HOME_KM)) / 2
        )
    elsewhere = sum(int(rows.history_counts[0]) for rows in advisers.sources.values())
    return (
        matches * np.float32(_PROFILE_STRENGTH / np.sqrt(1 + history + elsewhere / 4))
        if matches.any()
        else None
    )
