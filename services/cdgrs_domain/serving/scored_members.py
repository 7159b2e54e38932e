"""One member's scores for every item: a model's, with their profile, history and feedback."""

import dataclasses
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.user_context import UserContext
from cdgrs_domain.data import geography
from cdgrs_domain.data.catalogue import Catalogue
from cdgrs_domain.data.matrix import Matrix
from cdgrs_domain.data.scale import DISLIKED
from cdgrs_domain.models.base import PROFILE, Basis, Model, People, Scoring
from cdgrs_domain.models.scores import Softmax
from cdgrs_domain.models.sparse_vector import place_of

_PROFILE_STRENGTH = 3.0  # For someone without history, a liked tag makes an item e³ times as likely.
_HOME_KM = 3.0
_OVERHEAD_BYTES = 8_000


class Preferences(NamedTuple):
    """The soft preferences of a profile."""

    liked_tags: tuple[str, ...] = ()
    home: tuple[float, float] | None = None
    disliked_tags: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ScoredMember:
    scoring: Scoring
    known: bool
    history: np.ndarray  # the items that they have rated or visited, ascending
    history_values: np.ndarray
    disliked: np.ndarray  # the items that they rejected, or that get a rating in the bottom quarter
    reputation_rank: float
    trust: dict[int, float]
    pull: np.ndarray | None  # what their profile adds to the log of each score, if anything
    profile_share: float  # how much their profile counts beside their history, from 0 to 1

    @property
    def nbytes(self) -> int:
        scoring = self.scoring
        own = self.disliked.nbytes + 2 * self.history.nbytes + scoring.stars.personal.nbytes
        return _OVERHEAD_BYTES + own + scoring.scores.nbytes + scoring.nbytes

    def stars(self, items: np.ndarray) -> np.ndarray:
        """Return their ratings of some items, own or predicted, in units of the scale."""
        usual, offset, personal = self.scoring.stars
        return _stars_at(usual, offset, personal.at(items), self.history, self.history_values, items)

    def all_stars(self) -> np.ndarray:
        return _all_stars(self.scoring, self.history, self.history_values)


def score_member(
    model: Model, matrix: Matrix, catalogue: Catalogue, person: People, preferences: Preferences
) -> ScoredMember:
    scoring = model.score(person._replace(home=preferences.home))
    context, has_preferences = person.context, any(preferences)
    history, values = matrix.by_user.line(person.rows[0])
    order = history.argsort()
    history, values = history[order], values[order]
    pull, profile_share = None, _profile_share(len(history), context)
    if has_preferences and model.personal and not model.in_stars:
        tilting = preferences._replace(home=None) if model.reads_home else preferences
        scoring, pull = _tilted(scoring, _pull(catalogue, tilting, profile_share), history)
    disliked = (_all_stars(scoring, history, values) <= DISLIKED + 1e-6).nonzero()[0]
    if context.rejected:
        rejected = catalogue.ids.rows(context.rejected)
        disliked = np.concatenate([disliked, rejected[rejected >= 0]])
    return ScoredMember(
        scoring=scoring,
        known=bool(len(history) or context.sources.names or has_preferences or context.rejected),
        history=history,
        history_values=values,
        disliked=disliked,
        reputation_rank=float(context.reputation_ranks[0]),
        trust=dict(zip(context.trusted.keys.tolist(), context.trusted.weights.tolist(), strict=True)),
        pull=pull,
        profile_share=profile_share,
    )


def _all_stars(scoring: Scoring, history: np.ndarray, values: np.ndarray) -> np.ndarray:
    usual, offset, personal = scoring.stars
    stars, rated = usual + np.float32(offset), values >= 0
    personal.add_to(stars, 1.0)
    stars[history[rated]] = values[rated]
    return stars


@njit(cache=True)
def _stars_at(
    usual: np.ndarray,
    offset: float,
    shifts: np.ndarray,
    history: np.ndarray,
    values: np.ndarray,
    items: np.ndarray,
) -> np.ndarray:
    stars = np.empty(len(items), np.float32)
    for n, item in enumerate(items):
        own = place_of(history, item)
        if own >= 0 and values[own] >= 0:
            stars[n] = values[own]
        else:
            stars[n] = usual[item] + np.float32(offset) + shifts[n]
    return stars


def _profile_share(history: int, context: UserContext) -> float:
    """A profile fades as ratings come to say more."""
    return float(1 + history + context.sources.history()[0] / 4) ** -0.5


def _pull(catalogue: Catalogue, preferences: Preferences, profile_share: float) -> np.ndarray:
    """Return what a profile adds to the log of each score."""
    matches = np.sqrt(catalogue.count_tags(preferences.liked_tags)[0], dtype=np.float32)
    if preferences.disliked_tags:
        matches -= np.sqrt(catalogue.count_tags(preferences.disliked_tags)[0], dtype=np.float32)
    if preferences.home:
        distances = geography.distances_km(catalogue.points, preferences.home)
        matches += np.fmax(np.exp(distances.astype(np.float32) / -_HOME_KM), 0) / 2
    return matches * np.float32(_PROFILE_STRENGTH * profile_share)


def _tilted(scoring: Scoring, pull: np.ndarray, history: np.ndarray) -> tuple[Scoring, np.ndarray | None]:
    """Return the scoring with a pull, and the pull as it is kept."""
    if not pull.any():
        return scoring, None
    explain, kept = scoring.explain, pull.astype(np.float16)
    tilted = dataclasses.replace(
        scoring,
        scores=Softmax(np.log(scoring.scores.values()) + pull, history),
        bases=tuple(dict.fromkeys((*scoring.bases, Basis.PROFILE))),
        causes=(*scoring.causes, PROFILE),
        explain=lambda items: np.concatenate([explain(items), kept[None, items]]),
        nbytes=scoring.nbytes + kept.nbytes,
    )
    return tilted, kept
