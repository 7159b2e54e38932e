"""DomainService.Rebuild: one replica's steps through a refresh."""

from collections.abc import AsyncIterator

import numpy as np

from cdgrs import advice_wire as wire
from cdgrs.advice import find_sorted
from cdgrs.errors import unavailable
from cdgrs.runtime.workers import in_process, in_thread
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs.v1.neighborhood_pb2 import DETAIL_PEARSON, DETAIL_TASTE, Advisers
from cdgrs_domain.descriptions import describe_users
from cdgrs_domain.item_stats import summarise
from cdgrs_domain.models.baseline import Baseline, fit_leniency
from cdgrs_domain.models.blend.embedding import fit_item_factors
from cdgrs_domain.neighbours import count_shared
from cdgrs_domain.refresh.fitting import Inputs, fit_packed
from cdgrs_domain.refresh.holdout import hold_out
from cdgrs_domain.refresh.snapshot import Copy
from cdgrs_domain.rpc.status import write_status
from cdgrs_domain.storage.store import DomainStore


async def rebuild(
    store: DomainStore, steps: AsyncIterator[pb.RebuildRequest]
) -> AsyncIterator[pb.RebuildResponse]:
    await anext(steps)
    domain = await store.current()
    if store.follower.stale:
        raise unavailable("Redis is unavailable")
    status = write_status(store)
    session = await in_thread(_Session, Copy.of(domain))
    summary = wire.write_summary(await in_thread(summarise, session.matrix))
    yield pb.RebuildResponse(summary=summary, user_keys=session.matrix.user_keys.tobytes(), status=status)
    async for step in steps:
        if step.HasField("describe"):
            yield await in_thread(session.describe, step.describe)
        elif step.HasField("count_shared"):
            yield await in_thread(session.count_shared, step.count_shared)
        elif step.HasField("hold_out"):
            yield await in_thread(session.hold_out, step.hold_out)
        else:
            await store.stage_fit(step.fit.generation, await in_process(fit_packed, session.inputs(step.fit)))
            yield pb.RebuildResponse()
            return


class _Session:
    """The snapshot, and what earlier steps have made of it."""

    def __init__(self, copy: Copy) -> None:
        self._snapshot = copy.snapshot()
        self.matrix = self._snapshot.matrix
        self._factors, self._leniency = fit_item_factors(self.matrix), fit_leniency(self.matrix)
        self._baseline = Baseline(self.matrix, self._leniency, {})

    def describe(self, request: pb.GetNeighborhoodRequest) -> pb.RebuildResponse:
        embedding = (
            (self._factors, np.arange(self.matrix.n_items)) if request.detail == DETAIL_TASTE else None
        )
        rows = self._rows(request.user_keys)
        described = describe_users(
            self.matrix, self._baseline, rows, request.detail == DETAIL_PEARSON, embedding
        )
        return pb.RebuildResponse(neighborhoods=wire.write_neighborhoods(described))

    def count_shared(self, request: pb.CountShared) -> pb.RebuildResponse:
        offsets, peers = wire.read_counts(request.peers.offsets).copy(), self._rows(request.peers.keys)
        counts = count_shared(self.matrix, self._rows(request.user_keys), offsets, peers)
        return pb.RebuildResponse(shared_counts=counts.tobytes())

    def hold_out(self, everyone: Advisers) -> pb.RebuildResponse:
        self._sources = wire.read_advisers(everyone).sources
        elsewhere = sum(
            (rows.history_counts for rows in self._sources.values()), np.zeros(self.matrix.n_users)
        )
        self._held = hold_out(self.matrix, elsewhere, self._snapshot.has_text)
        return pb.RebuildResponse(held_out_keys=self.matrix.user_keys[self._held.users].tobytes())

    def inputs(self, step: pb.Fit) -> Inputs:
        trusted, reputations = wire.read_peers(step.trusted), wire.read_floats(step.reputations)
        return Inputs(
            self._snapshot, self._factors, self._leniency, self._sources, self._held, trusted, reputations
        )

    def _rows(self, keys: bytes) -> np.ndarray:
        return find_sorted(self.matrix.user_keys, wire.read_keys(keys))
