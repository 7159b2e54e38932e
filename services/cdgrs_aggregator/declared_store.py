"""Declared trust in Redis: a record for each truster, with a field for each of their trustees."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence

from cdgrs import limits
from cdgrs.checks import quote
from cdgrs.errors import invalid
from cdgrs.keys import key_of
from cdgrs.storage.journal import NOW, Change, Journal, Record
from cdgrs.storage.store import Store
from cdgrs_aggregator.trust.declared import DeclaredTrust

DECLARED = "declared"
_VALUE = struct.Struct("<Qd")  # the journal's time, then the weight
_WEIGHT = struct.Struct("<d")


def take_declared(graph: DeclaredTrust, record: Record) -> None:
    values = list(map(_VALUE.unpack, record.values))
    weights = {field.decode(): weight for field, (_, weight) in zip(record.fields, values, strict=True)}
    graph.replace(record.key, record.name, weights, max((time for time, _ in values), default=0))


async def read_declared(store: Store) -> DeclaredTrust:
    """Read the whole graph from Redis."""
    journal, graph = Journal(store, [DECLARED]), DeclaredTrust()
    async for records in journal.read(await journal.slots(DECLARED)):
        for record in records:
            take_declared(graph, record)
    return graph


def additions(graph: DeclaredTrust, edges: Mapping[str, Sequence[tuple[str, float]]]) -> Iterator[Change]:
    """Yield the changes that store each truster's new edges. Raise if one of them would have too many."""
    for truster_id, given in edges.items():
        trustee_ids, held = [user_id for user_id, _ in given], graph.trustees.get(key_of(truster_id), {})
        if len(held) + len(given) > limits.TRUSTEES:
            count = len(held.keys() | map(key_of, trustee_ids))
            if count > max(limits.TRUSTEES, len(held)):
                problem = f"would trust {count} users, more than the limit of {limits.TRUSTEES}"
                raise invalid("edges", f"{quote(truster_id)} {problem}")
        yield Change(DECLARED, truster_id, trustee_ids, [NOW + _WEIGHT.pack(weight) for _, weight in given])


def removals(pairs: Iterable[tuple[str, str]]) -> list[Change]:
    return [Change(DECLARED, truster_id, remove=[trustee_id]) for truster_id, trustee_id in pairs]


def erasure(graph: DeclaredTrust, user_id: str) -> list[Change]:
    """Return the changes that remove the edges from a user, and those to them."""
    incoming = removals((truster_id, user_id) for truster_id in graph.edges_of(user_id, incoming=True))
    return [Change(DECLARED, user_id, drop=True), *incoming]
