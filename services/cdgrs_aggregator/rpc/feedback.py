"""Verdicts and their counts, as streams of messages."""

from collections import defaultdict
from collections.abc import AsyncIterator
from dataclasses import asdict

from cdgrs.outcome_cells import Cell
from cdgrs.runtime.pacing import paced
from cdgrs.v1 import aggregator_service_pb2 as pb
from cdgrs.v1.recommendation_service_pb2 import VERDICT_BAD, VERDICT_GOOD
from cdgrs_aggregator.store import AggregatorState
from cdgrs_aggregator.verdict_counts import VerdictCount

_ROWS_A_MESSAGE = 1_000


async def list_verdicts(
    state: AggregatorState, request: pb.ListVerdictsRequest
) -> AsyncIterator[pb.ListVerdictsResponse]:
    givers = [state.verdicts_of(request.user_id)] if request.user_id else list(state.verdicts.values())
    part = pb.ListVerdictsResponse()
    standing = ((each, place) for each in givers for place in sorted(each.standing))
    async for giver, place in paced(standing):
        if request.domain not in ("", place.domain):
            continue
        verdict = giver.standing[place]
        part.verdicts.add(
            user_id=giver.user_id,
            domain=place.domain,
            item_id=place.item_id,
            verdict=VERDICT_GOOD if verdict.good else VERDICT_BAD,
            answer_id=verdict.answer_id,
            label=Cell.parse(verdict.cell).label if verdict.cell else "",
        ).create_time.FromMicroseconds(giver.given_micros[place])
        if len(part.verdicts) == _ROWS_A_MESSAGE:
            yield part
            part = pb.ListVerdictsResponse()
    yield part


async def count_verdicts(state: AggregatorState) -> AsyncIterator[pb.CountVerdictsResponse]:
    givers, retired = list(state.verdicts.values()), list(state.retired.values())
    counts = defaultdict(VerdictCount, {each.cell: each.unpacked() async for each in paced(retired)})
    async for giver in paced(givers):
        for verdict in giver.standing.values():
            if verdict.cell:
                counts[verdict.cell].add(verdict)
    cells = list(counts)
    for start in range(0, len(cells), _ROWS_A_MESSAGE):
        some = cells[start : start + _ROWS_A_MESSAGE]
        yield pb.CountVerdictsResponse(counts=[pb.VerdictCount(cell=c, **asdict(counts[c])) for c in some])
