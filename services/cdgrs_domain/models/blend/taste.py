"""Items described by the taste of those who like them, in this domain and in the others.

An item's profile is the shrunk mean of its raters' centred descriptions, so that a member's description
times the profile says how far its raters are like them. The other domains' descriptions are first
reduced, by ridge regression, to the few directions that tell most about likes here. A source that
tells nothing thereby gets no weight.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cdgrs.user_context import EMBEDDING, Sources
from cdgrs_domain.data.matrix import Matrix, interest
from cdgrs_domain.models.blend.embedding import RANK, WIDTH, describe

REMOTE_RANK = 8
PROFILED_ITEMS = 4096
_RIDGE = 0.4
_SOFT_LENGTH = 0.3  # A remote taste that is short beside this stays short when it is scaled.


@dataclass(frozen=True)
class Tastes:
    """Only the most liked `items` have a profile, a column each.

    It has RANK local rows and their squared length, then REMOTE_RANK remote ones and theirs.
    """

    items: np.ndarray
    profiles: np.ndarray
    local_centre: np.ndarray
    projections: dict[str, np.ndarray]
    projected_centre: np.ndarray
    remote_centre: np.ndarray

    def remote_parts(self, sources: Sources) -> tuple[list[str], np.ndarray]:
        """Return the sources that know one person, and each one's part of their centred remote taste."""
        embeddings = sources.features[:, 0, EMBEDDING:]
        used = [
            (name, n) for n, name in enumerate(sources.names) if name in self.projections and embeddings.size
        ]
        names, parts = (
            [name for name, _ in used],
            np.array([embeddings[n].dot(self.projections[name]) for name, n in used]),
        )
        if not names:
            return names, parts
        whole = parts.sum(axis=0) - self.projected_centre
        length = math.sqrt(whole @ whole + _SOFT_LENGTH)
        return names, parts / length - (self.projected_centre / length + self.remote_centre) / len(names)


def fit_tastes(matrix: Matrix, factors: np.ndarray, sources: Sources) -> Tastes:
    """Fit to a matrix, given what each source tells about every one of its users."""
    likes, lengths = matrix.compressed(), matrix.by_user.length
    likes.data = interest(likes.data)
    items = np.argsort(-likes.sum(axis=0), kind="stable")[:PROFILED_ITEMS]
    likes.data /= np.repeat(np.sqrt(lengths + 3, dtype=np.float32), lengths)

    local = describe(matrix, np.arange(matrix.n_users), factors, np.arange(matrix.n_items))[:, :RANK]
    local_centre, local_profiles = _profiles(likes, local, items)

    remote = np.hstack([local[:, :0], *sources.features[:, :, EMBEDDING:]])
    both = np.flatnonzero(remote.any(axis=1) & (lengths > 0))
    centre, projection = _reduce(likes[both], remote[both])
    projected = (remote[both] - centre) @ projection
    projected /= np.sqrt((projected**2).sum(axis=1, keepdims=True) + _SOFT_LENGTH)
    remote_centre, remote_profiles = _profiles(likes[both], projected, items)
    projections = {name: projection[n * WIDTH : (n + 1) * WIDTH] for n, name in enumerate(sources.names)}
    return Tastes(
        items,
        np.ascontiguousarray(np.vstack([local_profiles, remote_profiles])),
        local_centre,
        {name: block for name, block in projections.items() if block.any()},
        centre @ projection,
        remote_centre,
    )


def _centre(likes: sparse.csr_array, users: np.ndarray) -> np.ndarray:
    masses = likes.sum(axis=1)
    return masses @ users / max(masses.sum(), np.float32(1e-12))


def _profiles(likes: sparse.csr_array, users: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = _centre(likes, users)
    profiles = ((likes.T @ (users - centre)) / (likes.sum(axis=0) + 1)[:, None])[items].T
    return centre, np.vstack([profiles, (profiles**2).sum(axis=0)])


def _reduce(likes: sparse.csr_array, users: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the centre of the descriptions, and their map to REMOTE_RANK columns (reduced-rank ridge)."""
    centre, item_masses = _centre(likes, users), likes.sum(axis=0)
    centred = users - centre
    if np.abs(centred).max(initial=0) < 1e-5:
        return centre, np.zeros((users.shape[1], REMOTE_RANK), np.float32)
    values, vectors = np.linalg.eigh(((centred.T * likes.sum(axis=1)) @ centred).astype(np.float64))
    whiten = vectors / np.sqrt(values + _RIDGE * values.mean())
    cross = (likes.T @ centred) * (np.sqrt(item_masses) / (item_masses + 2))[:, None]
    values, vectors = np.linalg.eigh(whiten.T @ (cross.T @ cross) @ whiten)
    strengths = np.sqrt(np.maximum(values - np.median(values), 0))  # The median is the level of noise.
    projection = (whiten @ (vectors * strengths)[:, ::-1][:, :REMOTE_RANK]).astype(np.float32)
    projection[~centred.any(axis=0)] = 0
    return centre, projection / np.sqrt(((centred @ projection) ** 2).sum(axis=1).mean() + np.float32(1e-9))
