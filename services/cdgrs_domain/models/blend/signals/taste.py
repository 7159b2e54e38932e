"""Items described by the taste of those who like them, in this domain and in the others.

An item's profile is the shrunk mean of its raters' centred descriptions, so that a member's description
times the profile says how far its raters are like them. The other domains' descriptions are first
reduced, by ridge regression, to the few directions that tell most about likes here. A source that
tells nothing thereby gets no weight.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from cdgrs.user_context import EMBEDDING, EMBEDDING_WIDTH, Sources
from cdgrs_domain.data.matrix import Matrix, interest, is_like
from cdgrs_domain.models.base import OTHER_DOMAIN, SIMILAR_USERS
from cdgrs_domain.models.blend.signals.base import (
    Evidence,
    Family,
    Prior,
    Reading,
    Signal,
    SignalReader,
    TrainingData,
)
from cdgrs_domain.models.embedding import RANK, describe
from cdgrs_domain.models.selection import largest
from cdgrs_domain.models.state import DomainState
from cdgrs_domain.models.values import ItemColumns, Linear
from cdgrs_domain.models.votes import history_damping

_LOCAL, _REMOTE = Family("taste", 0.1), Family("remote_taste", 0.1)

TASTE = Signal("taste", Prior(3.0, 4.0, 2.5), SIMILAR_USERS, least=0.5, family=_LOCAL)
"""How far the item's raters are like the member."""
NICHE = Signal("niche", Prior(0.0, -2.0, -2.0), SIMILAR_USERS, family=_LOCAL)
"""How far they are unlike everyone: the profile's squared length."""
REMOTE_TASTE = Signal("remote_taste", Prior(4.0, 3.0, 1.0), OTHER_DOMAIN, least=0.0, family=_REMOTE)
REMOTE_NICHE = Signal("remote_niche", Prior(-1.5, -1.5, -1.0), OTHER_DOMAIN, family=_REMOTE)
"""The same two, by taste in the other domains."""


class TasteSettings(NamedTuple):
    profiled_items: int = 4096
    """Only so many of the most liked items have a profile."""
    profile_shrink: float = 1.0
    """The mass of imagined raters of average taste in each profile."""
    remote_rank: int = 8
    """The directions that the other domains' descriptions are reduced to."""
    ridge: float = 0.4
    """The regression's penalty, as a share of the descriptions' mean variance."""
    item_shrink: float = 2.0
    """In the regression, an item whose likes have the mass m counts √m / (m + this)."""
    soft_length: float = 0.3
    """A remote taste whose squared length is small beside this stays short when it is scaled."""
    least_spread: float = 1e-5
    """Descriptions that differ by less are all the same, but for rounding."""


SETTINGS = TasteSettings()


@dataclass(frozen=True)
class TasteFit:
    """Profiles are directions × `items`."""

    items: np.ndarray
    local_profiles: np.ndarray
    local_centre: np.ndarray
    remote_profiles: np.ndarray
    remote_centre: np.ndarray
    projections: dict[str, np.ndarray]
    projected_centre: np.ndarray
    remote_fans: dict[str, np.ndarray]
    """For each source and each of `items`: how many who like it or have visited it have a taste there."""

    def kindred_fans(self, item: int, source: str, part: np.ndarray) -> int:
        """Count an item's fans with a taste in a source, if on the whole it leans toward a member's part."""
        places = np.flatnonzero(self.items == item)
        if not len(places) or part @ self.remote_profiles[:, places[0]] <= 0:
            return 0
        return int(self.remote_fans[source][places[0]])

    def remote_parts(self, sources: Sources) -> dict[str, np.ndarray]:
        """Return each source's part of one person's centred remote taste, for those that know them."""
        parts = {
            name: embedding @ self.projections[name]
            for name, embedding in zip(sources.names, sources.features[:, 0, EMBEDDING], strict=True)
            if name in self.projections and embedding.any()
        }
        if not parts:
            return parts
        # taste = z / √(|z|² + soft) − centre, where z = Σ parts − projected centre
        whole = sum(parts.values()) - self.projected_centre
        length = math.sqrt(whole @ whole + SETTINGS.soft_length)
        offset = (self.projected_centre / length + self.remote_centre) / len(parts)
        return {name: part / length - offset for name, part in parts.items()}


class Taste(SignalReader):
    signals = (TASTE, NICHE, REMOTE_TASTE, REMOTE_NICHE)
    stored = TasteFit

    @staticmethod
    def fit(data: TrainingData) -> TasteFit:
        matrix, _, factors, sources = data
        likes, lengths = matrix.compressed(), matrix.by_user.length
        likes.data = interest(likes.data)
        items = largest(likes.sum(axis=0), SETTINGS.profiled_items)
        likes.data *= np.repeat(history_damping(lengths).astype(np.float32), lengths)

        local = describe(matrix, np.arange(matrix.n_users), factors, np.arange(matrix.n_items))[:, :RANK]
        remote = np.hstack([local[:, :0], *sources.features[:, :, EMBEDDING]])
        both = np.flatnonzero(remote.any(axis=1) & (lengths > 0))
        centre, projection = _reduce(likes[both], remote[both])
        projected = (remote[both] - centre) @ projection
        projected /= np.sqrt((projected**2).sum(axis=1, keepdims=True) + SETTINGS.soft_length)
        blocks = {
            name: projection[n * EMBEDDING_WIDTH : (n + 1) * EMBEDDING_WIDTH]
            for n, name in enumerate(sources.names)
        }
        return TasteFit(
            items,
            *_profiles(likes, local, items),
            *_profiles(likes[both], projected, items),
            {name: block for name, block in blocks.items() if block.any()},
            centre @ projection,
            _remote_fans(matrix, sources, items),
        )

    def __init__(self, state: DomainState, fitted: TasteFit | None) -> None:
        self._embedding, self._fitted = state.embedding, fitted
        if fitted:
            rows, n_items = state.item_map.to_rows[fitted.items], len(state.item_map.to_fit)
            self._local = ItemColumns.of(fitted.local_profiles, rows, n_items)
            self._remote = ItemColumns.of(fitted.remote_profiles, rows, n_items)
            self._niche = ItemColumns.of((fitted.local_profiles**2).sum(axis=0, keepdims=True), rows, n_items)
            self._remote_niche = ItemColumns.of(
                (fitted.remote_profiles**2).sum(axis=0, keepdims=True), rows, n_items
            )

    def read(self, member: Evidence) -> Iterator[Reading]:
        if not (self._fitted and self._embedding and len(self._fitted.items)):
            return
        parts = self._fitted.remote_parts(member.context.sources)
        for source, part in parts.items():
            share = np.array([1 / len(parts)], np.float32)
            yield Reading(REMOTE_TASTE, Linear(part, self._remote), source)
            yield Reading(REMOTE_NICHE, Linear(share, self._remote_niche), source)
        if len(member.items):
            own = describe(member.matrix, member.rows, *self._embedding)[0, :RANK]
            yield Reading(TASTE, Linear(own - self._fitted.local_centre, self._local))
            yield Reading(NICHE, Linear(np.ones(1, np.float32), self._niche))


def _remote_fans(matrix: Matrix, sources: Sources, items: np.ndarray) -> dict[str, np.ndarray]:
    fans = matrix.compressed()
    fans.data = is_like(fans.data).astype(np.int32)
    embeddings = zip(sources.names, sources.features[:, :, EMBEDDING], strict=True)
    return {name: (embedding.any(axis=1) @ fans)[items] for name, embedding in embeddings}


def _centre(likes: sparse.csr_array, users: np.ndarray) -> np.ndarray:
    """Return the mean description, in which a user counts by the mass of their likes."""
    masses = likes.sum(axis=1)
    return masses @ users / max(masses.sum(), np.float32(1e-12))


def _profiles(likes: sparse.csr_array, users: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return some items' profiles, and the centre that they are taken from."""
    centre = _centre(likes, users)
    # profile_i = Σ_u like_ui · (x_u − centre) / (Σ_u like_ui + shrink)
    profiles = (likes.T @ (users - centre)) / (likes.sum(axis=0) + SETTINGS.profile_shrink)[:, None]
    return np.ascontiguousarray(profiles[items].T, np.float32), centre


def _reduce(likes: sparse.csr_array, users: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the centre of the descriptions X, and their map to a few columns, by reduced-rank ridge."""
    centre, item_masses = _centre(likes, users), likes.sum(axis=0)
    centred = users - centre
    if np.abs(centred).max(initial=0) < SETTINGS.least_spread:
        return centre, np.zeros((users.shape[1], SETTINGS.remote_rank), np.float32)
    # W = (Xᵀ diag(mass) X + λI)^-½
    values, vectors = np.linalg.eigh(((centred.T * likes.sum(axis=1)) @ centred).astype(np.float64))
    whiten = vectors / np.sqrt(values + SETTINGS.ridge * values.mean())
    # C_i = Σ_u like_ui · x_u · √m_i / (m_i + shrink)
    cross = (likes.T @ centred) * (np.sqrt(item_masses) / (item_masses + SETTINGS.item_shrink))[:, None]
    # The map is W times the leading eigenvectors of Wᵀ CᵀC W, each by the root of its value above the noise.
    values, vectors = np.linalg.eigh(whiten.T @ (cross.T @ cross) @ whiten)
    strengths = np.sqrt(np.maximum(values - np.median(values), 0))
    projection = (whiten @ (vectors * strengths)[:, ::-1][:, : SETTINGS.remote_rank]).astype(np.float32)
    projection[~centred.any(axis=0)] = 0
    return centre, projection / np.sqrt(((centred @ projection) ** 2).sum(axis=1).mean() + np.float32(1e-9))
