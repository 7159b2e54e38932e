"""The `implicit` library's alternating least squares."""

from implicit.cpu.als import AlternatingLeastSquares

from benchmarks.peers.pooled import LEAST_RATINGS, Pooled, Scorer

GRID = {
    "factors": (8, 16, 32, 64, 128, 256, 512),
    "regularization": (1, 3, 10, 30, 100, 300, 1_000),
    "alpha": (1, 2, 5, 10, 20, 50, 100),
    "least_rating": LEAST_RATINGS,
}


def fit(data: Pooled, least_rating: float, **settings: float) -> Scorer:
    model = AlternatingLeastSquares(random_state=0, **settings)
    model.fit(data.rated_at_least(least_rating), show_progress=False)
    return lambda user, domain: model.item_factors[data.columns[domain]] @ model.user_factors[user]
