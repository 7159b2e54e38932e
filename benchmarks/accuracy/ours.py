"""CDGRS on one of the data sets that score.py judges."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from benchmarks import bench, csv_files
from benchmarks.accuracy.data_sets import DataSet, Figures, Query
from cdgrs.client import QueryOptions, query

SYSTEMS: dict[str, QueryOptions] = {
    "blend": {},
    "blend-no-influence": {"ignore_influence": True},
    "blend-one-domain": {"target_domain_only": True},
    "paper": {"model": "paper"},
    "paper-one-domain": {"model": "paper", "target_domain_only": True},
    "popular": {"model": "popular"},
}
_QUERIES_PER_CALL = 100
_PAIRS_PER_CALL = 4_000


@contextmanager
def start(
    data: DataSet,
    more_domains: Sequence[str] = (),
    unread: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> Iterator[bench.Bench]:
    """Start a cluster with the data set's items, but for the `unread` fields. It refreshes only when told."""
    with bench.start(
        [*data.domains, *more_domains], env={"CDGRS_AUTO_REFRESH": "false", **(env or {})}
    ) as ours:
        if data.items:
            ours.cdgrs("import", "items", data.items, *(f"--column={field}=" for field in unread))
        yield ours


def train(ours: bench.Bench, *ratings: Path, trust: Path | None = None) -> None:
    for path in ratings:
        ours.cdgrs("import", "ratings", path)
    if trust:
        ours.cdgrs("import", "trust", trust)
    ours.client.refresh()


def list_figures(
    ours: bench.Bench, data: DataSet, system: str, excluded: Callable[[Query], list[str]] = lambda _: []
) -> Figures:
    """Return nDCG@10 for each kind of query and, where there are dislikes, regret."""
    lists = []
    for first in range(0, len(data.queries), _QUERIES_PER_CALL):
        batch = ours.client.batch_recommend(
            query(each.domain, each.members, brief=True, excluded_item_ids=excluded(each), **SYSTEMS[system])
            for each in data.queries[first : first + _QUERIES_PER_CALL]
        )
        for answer in batch.responses:
            _check_whole(answer.unreachable)
            lists.append([entry.item_id for entry in answer.recommendations])
    return data.score_lists(lists)


def prediction_figures(ours: bench.Bench, data: DataSet, system: str) -> Figures:
    """Return the errors of predictions, unless all ratings are alike."""
    if not data.has_stars:
        return {}
    pairs = csv_files.read(csv_files.write_test_pairs(data.folder, data.scratch / "pairs.csv"))
    rows = []
    for domain in data.domains:
        asked = sorted((pair["user_id"], pair["item_id"]) for pair in pairs if pair["domain"] == domain)
        for first in range(0, len(asked), _PAIRS_PER_CALL):
            batch = asked[first : first + _PAIRS_PER_CALL]
            answer = ours.client.predict(domain, *zip(*batch, strict=True), **SYSTEMS[system])
            _check_whole(answer.unreachable)
            rows += [(domain, *pair, stars) for pair, stars in zip(batch, answer.predictions, strict=True)]
    header = ("domain", "user_id", "item_id", "prediction")
    return data.score_predictions(csv_files.write(data.scratch / "predictions.csv", header, rows))


def _check_whole(unreachable: Sequence[str]) -> None:
    if unreachable:
        raise RuntimeError(f"an answer had to do without {', '.join(unreachable)}")
