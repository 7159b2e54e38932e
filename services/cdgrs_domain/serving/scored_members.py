"""One member's scores for every item: a model's, with their profile and history."""

import dataclasses
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from cdgrs.user_context import UserContext
from cdgrs_domain.data import geography
from cdgrs_domain.data.catalogue import Catalogue
from cdgrs_domain.data.scale import DISLIKED
from cdgrs_domain.models.base import PROFILE, Basis, Model, Scoring, Stars, UserBatch
from cdgrs_domain.models.scores import Softmax
from cdgrs_domain.models.sparse_vector import SparseVector, place_of
from cdgrs_domain.models.state import DomainState

_PROFILE_STRENGTH = 3.0  # For someone without history, a liked tag makes an item e³ times as likely.
_HOME_KM = 3.0
_OVERHEAD_BYTES = 8_000
_TRUST_EDGE_BYTES = 100  # an entry of a dict, with its key and its weight
_NO_PULL = SparseVector.of(np.zeros(0, np.float32))

KEENNESS_PER_NAT = 0.25 / _PROFILE_STRENGTH  # So such a tag is worth a quarter of the scale.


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
    reputation_rank: float
    trust: dict[int, float]
    pull: SparseVector  # what their profile's tags add to the log of each score
    dilution: float  # what that takes from the log of every score, as they still add up to 1
    profile_share: float  # how much their profile counts beside their history, from 0 to 1
    generosity: float  # how far their predicted ratings are above the usual ones, on average
    in_stars: bool  # whether the model's scores are ratings
    disliked: np.ndarray  # the items for which their keenness is in the bottom quarter of the scale

    @property
    def nbytes(self) -> int:
        scoring = self.scoring
        own = (
            self.disliked.nbytes + self.pull.nbytes + 2 * self.history.nbytes + scoring.stars.personal.nbytes
        )
        return (
            _OVERHEAD_BYTES
            + _TRUST_EDGE_BYTES * len(self.trust)
            + own
            + scoring.scores.nbytes
            + scoring.nbytes
        )

    def stars(self, items: np.ndarray) -> np.ndarray:
        """Return their ratings of some items, own or predicted, in units of the scale."""
        usual, offset, personal = self.scoring.stars
        return _stars_at(usual, offset, personal.at(items), self.history, self.history_values, items)

    def all_stars(self) -> np.ndarray:
        return self._with_own_ratings(_predicted(self.scoring.stars))

    def keenness(self) -> np.ndarray:
        """Return their stars as if they were an average rater, with their profile's tags. Own ratings stand.

        A model whose scores are ratings is taken at its word.
        """
        keenness = _predicted(self.scoring.stars)
        if not self.in_stars:
            keenness -= np.float32(self.generosity)
            self.pull.add_to(keenness, KEENNESS_PER_NAT)
        return self._with_own_ratings(keenness)

    def _with_own_ratings(self, stars: np.ndarray) -> np.ndarray:
        rated = self.history_values >= 0
        stars[self.history[rated]] = self.history_values[rated]
        return stars


def score_member(
    model: Model, state: DomainState, catalogue: Catalogue, person: UserBatch, preferences: Preferences
) -> ScoredMember:
    scoring = model.score(person._replace(home=preferences.home))
    if not state.ratings_per_item:  # Nothing is popular yet, whatever a model falls back on.
        scoring = dataclasses.replace(scoring, bases=tuple(b for b in scoring.bases if b != Basis.POPULARITY))
    context, has_preferences = person.context, any(preferences)
    history, values = state.ratings.matrix.by_user.line(person.rows[0])
    order = history.argsort()
    history, values = history[order], values[order]
    pull, dilution, profile_share = _NO_PULL, 0.0, _profile_share(len(history), context)
    if has_preferences and model.personal and not model.in_stars:
        strength = np.float32(_PROFILE_STRENGTH * profile_share)
        by_tags = strength * _tag_matches(catalogue, preferences)
        by_home = (
            strength * _nearness(catalogue, preferences.home)
            if preferences.home and not model.reads_home
            else 0
        )
        pull = SparseVector.of(by_tags)
        dilution = _dilution(scoring, pull)
        scoring = _tilted(scoring, by_tags + by_home, history)
    shifts = _predicted(scoring.stars) - scoring.stars.usual
    scored = ScoredMember(
        scoring=scoring,
        known=bool(len(history) or context.sources.names or context.declared.size() or has_preferences),
        history=history,
        history_values=values,
        reputation_rank=float(context.reputation_ranks[0]),
        trust=_trust_in_others(context),
        pull=pull,
        dilution=dilution,
        profile_share=profile_share,
        generosity=state.mean_over_items(shifts),
        in_stars=model.in_stars,
        disliked=history[:0],
    )
    return dataclasses.replace(scored, disliked=np.flatnonzero(scored.keenness() <= DISLIKED + 1e-6))


def _predicted(stars: Stars) -> np.ndarray:
    predicted = stars.usual + np.float32(stars.offset)
    stars.personal.add_to(predicted, 1.0)
    return predicted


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


def _tag_matches(catalogue: Catalogue, preferences: Preferences) -> np.ndarray:
    """Return √(liked tags) − √(disliked tags) for each item."""
    liked, disliked = (
        np.sqrt(catalogue.count_tags(tags)[0], dtype=np.float32)
        for tags in (preferences.liked_tags, preferences.disliked_tags)
    )
    return liked - disliked


def _nearness(catalogue: Catalogue, home: tuple[float, float]) -> np.ndarray:
    """Being at home is worth half a liked tag."""
    distances = geography.distances_km(catalogue.points, home)
    return np.fmax(np.exp(distances.astype(np.float32) / -_HOME_KM), 0) / 2


def _dilution(scoring: Scoring, pull: SparseVector) -> float:
    """Return log Σ_i p_i · exp(pull_i), for the chances p before the pull."""
    if not len(pull.items):
        return 0.0
    chances = scoring.scores.values()
    return float(
        np.log1p(chances[pull.items] @ np.expm1(pull.values, dtype=float) / chances.sum(dtype=float))
    )


def _tilted(scoring: Scoring, pull: np.ndarray, history: np.ndarray) -> Scoring:
    if not pull.any():
        return scoring
    explain, kept = scoring.explain, pull.astype(np.float16)
    return dataclasses.replace(
        scoring,
        scores=Softmax(np.log(scoring.scores.values()) + pull, history),
        bases=tuple(dict.fromkeys((*scoring.bases, Basis.PROFILE))),
        causes=(*scoring.causes, PROFILE),
        explain=lambda items: np.concatenate([explain(items), kept[None, items]]),
        nbytes=scoring.nbytes + kept.nbytes,
    )


def _trust_in_others(context: UserContext) -> dict[int, float]:
    """Return the inferred trust or the declared, whichever is more."""
    trust = dict(zip(context.trusted.keys.tolist(), context.trusted.weights.tolist(), strict=True))
    declared = context.declared.trustees
    for key, weight in zip(declared.keys.tolist(), declared.weights.tolist(), strict=True):
        trust[key] = max(weight, trust.get(key, 0))
    return trust
