"""The weighted least-squares step that user and item vectors share.

With Y the other side's vectors, Y_o those that a row has rated and b the confidence in an unrated pair,

    (b YᵀY + λI + (1 − b) Y_oᵀ Y_o) x = Y_oᵀ r + λ · prior.

The first two terms are the same for all rows. In coordinates in which they are the identity, a row's
system is I + (1 − b) W_oᵀ W_o, so a conjugate-gradient step costs K per rating, and not K².
"""

import numpy as np
from numba import njit
from scipy import sparse

UNRATED_CONFIDENCE = 0.01
_EXTRA_CONFIDENCE = np.float32(1 - UNRATED_CONFIDENCE)


def whitening(gram: np.ndarray, penalty: float) -> tuple[np.ndarray, np.ndarray]:
    """Return P with P Pᵀ = (b · gram + λI)⁻¹, and the inverse of Pᵀ."""
    root = np.linalg.cholesky(UNRATED_CONFIDENCE * gram.astype(np.float64) + penalty * np.eye(len(gram)))
    return np.ascontiguousarray(np.linalg.inv(root).T, np.float32), root.astype(np.float32)


def solve_one(whitener: np.ndarray, rated: np.ndarray, likes: np.ndarray) -> np.ndarray:
    """Return the exact solution for one row with a zero prior; by Woodbury's identity below K ratings."""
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
) -> tuple[np.ndarray, float]:
    """Move each of `vectors` toward its solution by conjugate gradients, which never raise the loss.

    `gram` is that of `others`. Also returns Σ (r − p)² − b p² over rated pairs, with the new p = u · v.
    """
    whitener, root = whitening(gram, penalty)
    white = vectors @ root
    pull = np.zeros_like(white) if prior is None else prior @ (np.float32(penalty) * whitener)
    loss = _conjugate_gradients(
        likes.indptr, likes.indices, likes.data, others @ whitener, pull, white, steps
    )
    return white @ whitener.T, loss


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
) -> float:
    size = vectors.shape[1]
    residual = np.empty((1, size), np.float32)
    direction = np.empty((1, size), np.float32)
    image = np.empty((1, size), np.float32)
    loss = 0.0
    for row in range(len(vectors)):
        start, end = indptr[row], indptr[row + 1]
        for k in range(size):
            residual[0, k] = pull[row, k] - vectors[row, k]
        for entry in range(start, end):
            other = indices[entry]
            error = likes[entry] - _EXTRA_CONFIDENCE * _dot(others, other, vectors, row)
            for k in range(size):
                residual[0, k] += error * others[other, k]
        for k in range(size):
            direction[0, k] = residual[0, k]
        norm = _dot(residual, 0, residual, 0)

        for _ in range(min(steps, end - start + 1)):  # n ratings leave n + 1 distinct eigenvalues.
            if norm < 1e-14:
                break
            for k in range(size):
                image[0, k] = direction[0, k]
            for entry in range(start, end):
                other = indices[entry]
                along = _EXTRA_CONFIDENCE * _dot(others, other, direction, 0)
                for k in range(size):
                    image[0, k] += along * others[other, k]
            length = norm / _dot(direction, 0, image, 0)
            for k in range(size):
                vectors[row, k] += length * direction[0, k]
                residual[0, k] -= length * image[0, k]
            previous, norm = norm, _dot(residual, 0, residual, 0)
            for k in range(size):
                direction[0, k] = residual[0, k] + norm / previous * direction[0, k]

        for entry in range(start, end):
            predicted = _dot(others, indices[entry], vectors, row)
            loss += (likes[entry] - predicted) ** 2 - UNRATED_CONFIDENCE * predicted**2
    return loss
