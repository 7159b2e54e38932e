"""EASE (Steck, WWW 2019), solved over users, who are fewer than items in these data sets."""

from functools import lru_cache

import numpy as np
from scipy import linalg

from benchmarks.peers.pooled import LEAST_RATINGS, Pooled, Scorer

GRID = {"penalty": (3, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 20_000), "least_rating": LEAST_RATINGS}


@lru_cache(1)
def fit(data: Pooled, penalty: float, least_rating: float = 1) -> Scorer:
    """With K = (X Xᵀ + λI)⁻¹, user u's score for an unrated item j is −λ K_u · X_j / (1 − X_jᵀ K X_j).

    By Woodbury's identity that is exactly X_u · B_j, for B = I − P / diag(P) and P = (Xᵀ X + λI)⁻¹.
    """
    matrix = data.rated_at_least(least_rating)
    gram = (matrix @ matrix.T).toarray(order="F")
    gram[np.diag_indices_from(gram)] += penalty
    inverse = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos").T
    raters = matrix.T.tocsr()
    own = np.array(
        [inverse[np.ix_(rows, rows)].sum() for rows in np.split(raters.indices, raters.indptr[1:-1])]
    )
    parts = {
        domain: (raters[columns], -penalty / (1 - own[columns])) for domain, columns in data.columns.items()
    }
    return lambda user, domain: (parts[domain][0] @ inverse[user]) * parts[domain][1]
