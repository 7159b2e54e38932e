"""DomainService.Rebuild: one replica's steps through a refresh."""

from collections.abc import AsyncIterator

import numpy as np

from cdgrs import context_wire as wire
from cdgrs.runtime.workers import in_process, in_thread
from cdgrs.user_context import find_sorted
from cdgrs.v1 import domain_service_pb2 as pb
from cdgrs.v1.neighborhood_pb2 import UserContext
from cdgrs_domain.models.baseline import Baseline, fit_leniency
from cdgrs_domain.models.embedding import fit_item_factors
from cdgrs_domain.models.item_stats import summarise
from cdgrs_domain.models.neighbours import count_shared
from cdgrs_domain.models.user_features import user_features, with_neighbours
from cdgrs_domain.rpc.status import write_status
from cdgrs_domain.serving.store import ServingStore
from cdgrs_domain.training.fitting import Inputs, fit_packed
from cdgrs_domain.training.holdout import hold_out
from cdgrs_domain.training.snapshot import Copy


async def rebuild(
    store: ServingStore, steps: AsyncIterator[pb.RebuildRequest]
) -> AsyncIterator[pb.RebuildResponse]:
    await anext(steps)
    domain = (await store.follower.certain()).dataset
    first = pb.RebuildResponse(status=write_status(store), position=store.position())
    session = await in_thread(_Session, Copy.of(domain))
    yield await in_thread(session.introduce, first)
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

    def introduce(self, reply: pb.RebuildResponse) -> pb.RebuildResponse:
        matrix = self.matrix
        features = user_features(
            matrix, self._baseline, np.arange(matrix.n_users), (self._factors, np.arange(matrix.n_items))
        )
        reply.user_keys = matrix.user_keys.tobytes()
        reply.features.CopyFrom(wire.write_features(features))
        reply.summary.CopyFrom(wire.write_summary(summarise(matrix)))
        return reply

    def describe(self, request: pb.GetNeighborhoodRequest) -> pb.RebuildResponse:
        rows = self._rows(request.user_keys)
        described = with_neighbours(user_features(self.matrix, self._baseline, rows), self.matrix, rows)
        return pb.RebuildResponse(neighborhoods=wire.write_neighborhoods(described))

    def count_shared(self, request: pb.CountShared) -> pb.RebuildResponse:
        offsets, peers = wire.read_counts(request.peers.offsets).copy(), self._rows(request.peers.keys)
        counts = count_shared(self.matrix, self._rows(request.user_keys), offsets, peers)
        return pb.RebuildResponse(shared_counts=counts.tobytes())

    def hold_out(self, everyone: UserContext) -> pb.RebuildResponse:
        self._sources = wire.read_context(everyone).sources
        self._held = hold_out(self.matrix, self._sources.history(), self._snapshot.has_text)
        return pb.RebuildResponse(held_out_keys=self.matrix.user_keys[self._held.users].tobytes())

    def inputs(self, step: pb.Fit) -> Inputs:
        trusted, reputations = wire.read_peers(step.trusted), wire.read_floats(step.reputations)
        return Inputs(
            self._snapshot, self._factors, self._leniency, self._sources, self._held, trusted, reputations
        )

    def _rows(self, keys: bytes) -> np.ndarray:
        return find_sorted(self.matrix.user_keys, wire.read_keys(keys))
