"""Answering a whole file of queries or of pairs to predict."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from cdgrs.checks import check_id, check_members
from cdgrs.client import Client, QueryOptions, query
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest
from cdgrs_cli.files.cells import split_list
from cdgrs_cli.files.fields import Fields, Row, parse_field
from cdgrs_cli.files.headers import Layout
from cdgrs_cli.files.options import ReadOptions
from cdgrs_cli.files.table import Table
from cdgrs_cli.files.writing import Blocks, write_table
from cdgrs_cli.terminal import note, note_gaps, progress

T = TypeVar("T")
R = TypeVar("R")

_QUERIES = Layout(("query_id", "member_ids"), ("domain",))
_PAIRS = Layout(("user_id", "item_id"), ("domain",))
_CALLS_IN_FLIGHT = 3
_BATCH_QUERIES = 100
_BATCH_PAIRS = 4_000


def answer_queries(client: Client, path: Path, reading: ReadOptions, options: QueryOptions) -> None:
    """Print `query_id,rank,item_id` for each query of a file, in its order."""
    fields = Fields(Table(path, _QUERIES, reading), [domain.name for domain in client.get_status().domains])
    options = options | {"brief": True}

    def read(row: Row) -> tuple[str, RecommendRequest]:
        members = parse_field("member_ids", split_list, row["member_ids"])
        check_id("query_id", row["query_id"])
        check_members("", members, "")
        own = options.copy()
        own["member_weights"] = {
            m: w for m, w in (options.get("member_weights") or {}).items() if m in members
        }
        return row["query_id"], query(fields.domain(row.get("domain", "")), members, **own)

    queries = fields.read_rows(read)
    unreachable: set[str] = set()
    unknown: set[str] = set()

    def blocks(advance: Callable[[int], None]) -> Blocks:
        batches = _slices(queries, _BATCH_QUERIES)
        for batch, reply in _overlapped(
            lambda batch: client.batch_recommend(request for _, request in batch), batches
        ):
            rows = []
            for (query_id, _), answer in zip(batch, reply.responses, strict=True):
                rows += [
                    (query_id, rank, entry.item_id) for rank, entry in enumerate(answer.recommendations, 1)
                ]
                unreachable.update(answer.unreachable)
                unknown.update(answer.unknown_member_ids)
            advance(len(batch))
            if rows:
                yield list(zip(*rows, strict=True))

    with progress("Recommending", len(queries)) as advance:
        write_table(None, {"query_id": str, "rank": float, "item_id": str}, blocks(advance))
    if unknown:
        note(f"warning: nothing is known of {len(unknown)} of the members, such as {min(unknown)!r}")
    note_gaps(sorted(unreachable))


def predict_pairs(client: Client, path: Path, reading: ReadOptions, **scoring: Any) -> None:
    """Print `domain,user_id,item_id,prediction` for each row of a file, in its order."""
    fields = Fields(Table(path, _PAIRS, reading), [domain.name for domain in client.get_status().domains])

    def read(row: Row) -> tuple[str, str, str]:
        check_id("user_id", row["user_id"])
        check_id("item_id", row["item_id"])
        return fields.domain(row.get("domain", "")), row["user_id"], row["item_id"]

    pairs = fields.read_rows(read)
    # Sorted, each user's pairs travel together, so that their neighbours are found once.
    by_domain: dict[str, list[tuple[str, str, str]]] = {}
    for pair in sorted(set(pairs)):
        by_domain.setdefault(pair[0], []).append(pair)
    batches = [batch for rows in by_domain.values() for batch in _slices(rows, _BATCH_PAIRS)]

    def ask(batch: Sequence[tuple[str, str, str]]) -> Any:
        domains, users, items = zip(*batch, strict=True)
        return client.predict(domains[0], users, items, **scoring)

    predictions: dict[tuple[str, str, str], float] = {}
    unreachable: set[str] = set()
    with progress("Predicting", sum(map(len, batches))) as advance:
        for batch, reply in _overlapped(ask, batches):
            predictions.update(zip(batch, reply.predictions, strict=True))
            unreachable.update(reply.unreachable)
            advance(len(batch))
    blocks = (
        [*zip(*rows, strict=True), [predictions[row] for row in rows]]
        for rows in _slices(pairs, _BATCH_PAIRS)
    )
    write_table(None, {"domain": str, "user_id": str, "item_id": str, "prediction": float}, blocks)
    note_gaps(sorted(unreachable))


def _slices(rows: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (rows[start : start + size] for start in range(0, len(rows), size))


def _overlapped(call: Callable[[T], R], batches: Iterable[T]) -> Iterator[tuple[T, R]]:
    """Yield each batch with its reply, in order, while the next few calls are under way."""
    waiting: deque[tuple[T, Future[R]]] = deque()
    with ThreadPoolExecutor(_CALLS_IN_FLIGHT) as pool:
        for batch in batches:
            waiting.append((batch, pool.submit(call, batch)))
            if len(waiting) == _CALLS_IN_FLIGHT:
                oldest, reply = waiting.popleft()
                yield oldest, reply.result()
        for batch, reply in waiting:
            yield batch, reply.result()
