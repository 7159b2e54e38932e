"""The steps of TrainerService.Train, as the worker process takes them."""

import numpy as np

from cdgrs import context_wire as wire
from cdgrs.errors import invalid, not_ready
from cdgrs.storage.store import Store
from cdgrs.v1 import trainer_service_pb2 as pb
from cdgrs.v1.domain_service_pb2 import GetItemStatsResponse, GetNeighborhoodRequest, GetNeighborhoodResponse
from cdgrs.v1.neighborhood_pb2 import UserContext
from cdgrs_domain.data.storage.store import DomainStore, position_of
from cdgrs_domain.models.embedding import Embedding
from cdgrs_domain.models.item_stats import summarise
from cdgrs_domain.models.stored_fit import STORED_FIT
from cdgrs_domain.rpc.neighborhoods import describe_users
from cdgrs_domain.settings import DomainSettings
from cdgrs_domain.training.credibility import credibility
from cdgrs_domain.training.loading import load_snapshot
from cdgrs_domain.training.trainer import Trainer


class TrainingSteps:
    def __init__(self, settings: DomainSettings) -> None:
        self._name = settings.domain
        self._store = DomainStore(Store(settings, settings.store_name))

    async def take(self, step: pb.TrainRequest) -> pb.TrainResponse:
        match step.WhichOneof("step"):
            case "take_snapshot":
                return pb.TrainResponse(snapshot=await self._take_snapshot(step.take_snapshot))
            case "get_item_stats":
                summary = wire.write_summary(summarise(self._trainer.matrix))
                return pb.TrainResponse(item_stats=GetItemStatsResponse(summary=summary))
            case "get_neighborhood":
                return pb.TrainResponse(neighborhood=await self._get_neighborhood(step.get_neighborhood))
            case "count_shared":
                return pb.TrainResponse(shared_counts=self._count_shared(step.count_shared))
            case "hold_out":
                return pb.TrainResponse(held_out=self._hold_out(step.hold_out))
            case "fit":
                return pb.TrainResponse(fit=await self._fit(step.fit))
        raise invalid("step", "this trainer knows no such step")

    async def _take_snapshot(self, request: pb.TakeSnapshot) -> pb.SnapshotTaken:
        if request.domain != self._name:
            raise not_ready(f"its address leads to the trainer of {self._name}")
        snapshot, head = await load_snapshot(self._store, self._name)
        self._trainer = Trainer(snapshot)
        return pb.SnapshotTaken(
            user_keys=snapshot.matrix.user_keys.tobytes(),
            position=position_of(head),
            changes=head.changes,
            size=int(snapshot.matrix.by_user.length.sum()),
            credibility=wire.write_floats(credibility(snapshot.matrix)),
        )

    async def _get_neighborhood(self, request: GetNeighborhoodRequest) -> GetNeighborhoodResponse:
        trainer = self._trainer
        rows, items = trainer.rows(wire.read_keys(request.user_keys)), np.arange(trainer.matrix.n_items)
        described = await describe_users(
            request,
            trainer.matrix,
            rows,
            items,
            trainer.baseline,
            Embedding(trainer.factors, items),
            trainer.points,
        )
        return GetNeighborhoodResponse(neighborhoods=described)

    def _count_shared(self, request: pb.CountShared) -> bytes:
        keys, peers = wire.read_keys(request.user_keys), wire.read_peers(request.peers)
        return self._trainer.count_shared(keys, peers).tobytes()

    def _hold_out(self, everyone: UserContext) -> pb.HeldOut:
        context = wire.read_context(everyone)
        keys, summary = self._trainer.hold_out(context.sources, context.declared)
        return pb.HeldOut(user_keys=keys.tobytes(), summary=wire.write_summary(summary))

    async def _fit(self, request: pb.Fit) -> pb.FitReport:
        fitted = self._trainer.fit(wire.read_peers(request.trusted), wire.read_floats(request.reputations))
        await STORED_FIT.put(self._store.store, request.generation, fitted)
        await self._store.stage_fit(request.generation)
        return pb.FitReport()
