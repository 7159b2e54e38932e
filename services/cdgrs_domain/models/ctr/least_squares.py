"""The weighted least-squares step that user and item vectors share.

With Y the other side's vectors, Y_o those that a row has rated and b the confidence in an unrated pair,

    (b YᵀY + λI + (1 − b) Y_oᵀ Y_o) x = Y_oᵀ r + λ · prior.

The first two terms are the same for all rows. In coordinates in which they are the identity, a row's
system is I + (1 − b) W_oᵀ W_o, so a conjugate-gradient step costs K per rating, and not K².
"""

import numpy as np
from numba import njit
from scipy import sparse

from cdgrs_domain.models.ctr.settings import SETTINGS

_EXTRA_CONFIDENCE = np.float32(1 - SETTINGS.unrated_confidence)


def whitening(gram: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Return P with P Pᵀ = (b · gram + λI)⁻¹, and the inverse of Pᵀ."""
    root = np.linalg.cholesky(
        SETTINGS.unrated_confidence * gram.astype(np.float64) + penalty * np.eye(len(gram))
    )
    return np.ascontiguousarray(np.linalg.inv(root).T, np.float32), root.astype(np.float32)


def solve_one(whitener: np.ndarray, rated: np.ndarray, likes: np.ndarray) -> np.ndarray:
    """Return the exact solution for one row with a zero prior; by Woodbury's identity below K ratings."""
    # With W = rated · P: x = P (I + (1 − b) WᵀW)⁻¹ Wᵀ r = P Wᵀ (I + (1 − b) W Wᵀ)⁻¹ r
    white = rated @ whitener
    few = len(white) < len(whitener)
    system = _EXTRA_CONFIDENCE * (white @ white.T if few else white.T @ white)
    system.flat[:: len(system) + 1] += 1
    return whitener @ (
        np.linalg.solve(system, likes) @ white if few else np.linalg.solve(system, likes @ white)
    )


def improve_all(
    likes: sparse.csr_array,
    vectors: np.ndarray,
    others: np.ndarray,
    gram: np.ndarray,
    penalty: float,
    prior: np.ndarray | None,
    steps: int,
) -> np.ndarray:
    """Move each of `vectors` toward its solution by conjugate gradients, which never raise the loss.

    `gram` is that of `others`.
    """
    whitener, root = whitening(gram, penalty)
    white = vectors @ root
    pull = np.zeros_like(white) if prior is None else prior @ (np.float32(penalty) * whitener)
    _conjugate_gradients(
        likes.indptr.astype(np.int64, copy=False),  # SciPy picks the width, and each would be compiled.
        likes.indices.astype(np.int64, copy=False),
        likes.data,
        others @ whitener,
        pull,
        white,
        steps,
        _EXTRA_CONFIDENCE,
        SETTINGS.solved_residual,
    )
    return white @ whitener.T


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _dot(a: np.ndarray, i: int, b: np.ndarray, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(a.shape[1]):
        total += a[i, k] * b[j, k]
    return total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _conjugate_gradients(
    indptr: np.ndarray,
    indices: np.ndarray,
    likes: np.ndarray,
    others: np.ndarray,
    pull: np.ndarray,
    vectors: np.ndarray,
    steps: int,
    extra_confidence: np.float32,
    solved: float,
) -> None:
    """For each row x of `vectors`, step toward A x = W_oᵀ r + pull, where A = I + (1 − b) W_oᵀ W_o."""
    size = vectors.shape[1]
    residual = np.empty((1, size), np.float32)
    direction = np.empty((1, size), np.float32)
    image = np.empty((1, size), np.float32)
    for row in range(len(vectors)):
        start, end = indptr[row], indptr[row + 1]
        # residual = pull − x + W_oᵀ (r − (1 − b) W_o x)
        for k in range(size):
            residual[0, k] = pull[row, k] - vectors[row, k]
        for entry in range(start, end):
            other = indices[entry]
            error = likes[entry] - extra_confidence * _dot(others, other, vectors, row)
            for k in range(size):
                residual[0, k] += error * others[other, k]
        for k in range(size):
            direction[0, k] = residual[0, k]
        norm = _dot(residual, 0, residual, 0)

        for _ in range(min(steps, end - start + 1)):  # n ratings leave n + 1 distinct eigenvalues.
            if norm < solved:
                break
            # image = A · direction
            for k in range(size):
                image[0, k] = direction[0, k]
            for entry in range(start, end):
                other = indices[entry]
                along = extra_confidence * _dot(others, other, direction, 0)
                for k in range(size):
                    image[0, k] += along * others[other, k]
            # The exact line search: length = |residual|² / (direction · image)
            length = norm / _dot(direction, 0, image, 0)
            for k in range(size):
                vectors[row, k] += length * direction[0, k]
                residual[0, k] -= length * image[0, k]
            previous, norm = norm, _dot(residual, 0, residual, 0)
            for k in range(size):
                direction[0, k] = residual[0, k] + norm / previous * direction[0, k]
