"""The strategies that judge each item by itself, and the table of all strategies."""

from collections.abc import Callable

import numpy as np

from cdgrs_domain.groups.fair import ep_fuzzda, gfar
from cdgrs_domain.groups.panel import Choice, Panel
from cdgrs_domain.memory.scale import LIKED


def average(panel: Panel, k: int) -> Choice:
    return panel.top(panel.mean(panel.scores), k)


def average_without_misery(panel: Panel, k: int) -> Choice:
    return panel.top(panel.mean(panel.scores), k, floor=True)


def least_misery(panel: Panel, k: int) -> Choice:
    return panel.top(panel.stars().min(axis=0), k, panel.mean(panel.scores))


def most_pleasure(panel: Panel, k: int) -> Choice:
    return panel.top(panel.stars().max(axis=0), k, panel.mean(panel.scores))


def approval(panel: Panel, k: int) -> Choice:
    """The weight of the members whose stars are in the top quarter of the scale."""
    return panel.top(
        panel.mean((panel.stars() >= LIKED).astype(np.float32)).round(5), k, panel.mean(panel.scores)
    )


def multiplicative(panel: Panel, k: int) -> Choice:
    """The weighted geometric mean, which orders as the product does and cannot underflow."""
    logs = [np.log(np.maximum(scores, np.float32(1e-30))) for scores in panel.scores]
    return panel.top(np.exp(panel.mean(logs)), k, panel.mean(panel.scores))


def borda(panel: Panel, k: int) -> Choice:
    """A member gives an item a point for each candidate that they score lower, and half for each equal."""
    candidates, points = panel.candidates, np.zeros(len(panel.scores[0]))
    for scores, weight in zip(panel.scores, panel.weights, strict=True):
        _, places, counts = np.unique(scores[candidates], return_inverse=True, return_counts=True)
        points[candidates] += weight * (np.cumsum(counts) - (counts + 1) / 2)[places]
    return panel.top(points.astype(np.float32), k, panel.mean(panel.scores))


def most_influential(panel: Panel, k: int) -> Choice:
    """Among equal weights, the first member by id leads."""
    return panel.top(panel.scores[int(panel.weights.argmax())], k, panel.mean(panel.scores))


STRATEGIES: dict[str, Callable[[Panel, int], Choice]] = {
    "influence": average_without_misery,
    "average": average,
    "least_misery": least_misery,
    "most_pleasure": most_pleasure,
    "average_without_misery": average_without_misery,
    "multiplicative": multiplicative,
    "approval": approval,
    "borda": borda,
    "most_influential": most_influential,
    "gfar": gfar,
    "ep_fuzzda": ep_fuzzda,
}
WEIGHED_BY_INFLUENCE = ("influence", "most_influential")
