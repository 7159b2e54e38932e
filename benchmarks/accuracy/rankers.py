"""The peers that make lists, each with the settings that do best on a split of the training file."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from statistics import fmean

from benchmarks.accuracy.data_sets import KINDS, DataSet, Figures
from benchmarks.peers.pooled import Pooled, Scorer
from benchmarks.sections import Rows

RANKERS = ("lenskit_knn", "implicit_als", "ease", "ease_distance")
Settings = dict[str, float]


def measure_ranker(name: str, data: DataSet, seed: int) -> Rows:
    """Yield the peer's figures, at the settings with the best mean nDCG over the kinds of query."""
    if name == "ease_distance" and not data.items:
        return
    peer = importlib.import_module(f"benchmarks.peers.{name}")
    tuning = data.carved(seed)
    pooled = Pooled(tuning.train, data.items)

    def mean_ndcg(settings: Settings) -> float:
        figures = _figures(tuning, pooled, peer.fit(pooled, **settings))
        return fmean(figure for kind, figure in figures.items() if kind in KINDS)

    best = climb(peer.GRID, mean_ndcg)
    pooled = Pooled(data.train, data.items)
    label = f"{name} ({', '.join(f'{key} {value}' for key, value in best.items())})"
    yield label, _figures(data, pooled, peer.fit(pooled, **best))


def climb(grid: Mapping[str, Sequence[float]], merit: Callable[[Settings], float]) -> Settings:
    """From the middle of a grid, change one setting by one step for as long as that helps."""

    def settings(steps: tuple[int, ...]) -> Settings:
        return {name: values[step] for (name, values), step in zip(grid.items(), steps, strict=True)}

    merit_at = cache(lambda steps: merit(settings(steps)))
    best, former = tuple(len(values) // 2 for values in grid.values()), None
    while best != former:
        former = best
        for axis, values in enumerate(grid.values()):
            steps = (step for step in (best[axis] - 1, best[axis] + 1) if 0 <= step < len(values))
            best = max([best, *((*best[:axis], step, *best[axis + 1 :]) for step in steps)], key=merit_at)
    return settings(best)


def _figures(data: DataSet, pooled: Pooled, scorer: Scorer) -> Figures:
    return data.score_lists(pooled.recommend(scorer, query.domain, query.members) for query in data.queries)
