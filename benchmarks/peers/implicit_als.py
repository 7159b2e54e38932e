"""The `implicit` library's alternating least squares."""

from implicit.cpu.als import AlternatingLeastSquares

from benchmarks.peers.pooled import Pooled, Scorer

SETTINGS = [
    {"factors": factors, "regularization": regularization, "alpha": alpha}
    for factors in (16, 64)
    for regularization, alpha in ((10, 3), (30, 10), (100, 10), (100, 30))
]


def fit(data: Pooled, **settings: float) -> Scorer:
    model = AlternatingLeastSquares(random_state=0, **settings)
    model.fit(data.matrix, show_progress=False)
    return lambda user, domain: model.item_factors[data.columns[domain]] @ model.user_factors[user]
