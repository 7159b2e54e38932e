"""Splitting a batch of queries into calls to the domains."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from cdgrs_gateway.api.recommendations.query import RecommendQuery

_MEMBERS_A_CALL = 64
_ITEMS_A_MEMBER = 100  # So many item ids take about as much room as one member's context.


def chunks_of_like(queries: Iterable[RecommendQuery]) -> Iterator[list[RecommendQuery]]:
    """Yield queries of one kind, as many at a time as make a call of modest size."""
    chunks: defaultdict[object, list[RecommendQuery]] = defaultdict(list)
    for query in queries:
        chunk = chunks[query.kind]
        chunk.append(query)
        if sum(len(each.member_ids) + each.depth // _ITEMS_A_MEMBER for each in chunk) >= _MEMBERS_A_CALL:
            yield chunks.pop(query.kind)
    yield from chunks.values()
