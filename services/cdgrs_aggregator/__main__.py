"""The aggregator's process: `python -m cdgrs_aggregator`."""

import asyncio
from functools import partial

from cdgrs.names import AGGREGATOR
from cdgrs.runtime.door import Door, internal_authorizer
from cdgrs.runtime.server import in_background, listening, run
from cdgrs.storage.roster import Roster
from cdgrs.storage.servicer import StoreServicer
from cdgrs.storage.store import Store
from cdgrs.v1 import (
    aggregator_service_pb2,
    influence_service_pb2,
    store_service_pb2,
    trust_service_pb2,
    user_records_service_pb2,
)
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.rpc.aggregator import AggregatorServicer
from cdgrs_aggregator.rpc.influence import InfluenceServicer
from cdgrs_aggregator.rpc.plans.service import PLANNER_SERVICE, PlannerServicer
from cdgrs_aggregator.rpc.trust import TrustServicer
from cdgrs_aggregator.rpc.user_records import UserRecordsServicer
from cdgrs_aggregator.serving.changes import ChangedUsers
from cdgrs_aggregator.settings import AggregatorSettings
from cdgrs_aggregator.store import DERIVED_KINDS, USER_KINDS, AggregatorStore
from cdgrs_aggregator.training.forgetting import forget_user
from cdgrs_aggregator.training.refresher import Refresher
from cdgrs_aggregator.training.watcher import Watcher
from cdgrs_aggregator.verdict_counts import RETIRED


async def serve(settings: AggregatorSettings) -> None:
    redis = Store(settings, AGGREGATOR)
    await redis.open()
    store, domains = AggregatorStore(redis), Domains(settings)
    await store.follower.start()
    roster = Roster(redis, settings)
    await roster.start(domains.admit)
    refresher, changes = Refresher(store, domains), ChangedUsers(store, domains)
    servicers = {
        aggregator_service_pb2.DESCRIPTOR.services_by_name["AggregatorService"]: AggregatorServicer(
            store, domains, refresher, changes
        ),
        influence_service_pb2.DESCRIPTOR.services_by_name["InfluenceService"]: InfluenceServicer(
            store, domains
        ),
        PLANNER_SERVICE: PlannerServicer(domains),
        trust_service_pb2.DESCRIPTOR.services_by_name["TrustService"]: TrustServicer(store),
        user_records_service_pb2.DESCRIPTOR.services_by_name["UserRecordsService"]: UserRecordsServicer(
            store
        ),
        store_service_pb2.DESCRIPTOR.services_by_name["StoreService"]: StoreServicer(
            redis, USER_KINDS, DERIVED_KINDS, partial(forget_user, store), [RETIRED]
        ),
    }
    jobs = [store.follower.follow, changes.follow, Watcher(settings, store, domains, refresher).watch]
    jobs.append(partial(roster.follow, domains.admit))
    door = Door(internal_authorizer(settings, AGGREGATOR), settings.max_in_flight)
    async with in_background(*jobs), listening(settings, servicers, door, readiness=store.follower.readiness):
        await asyncio.Future()


if __name__ == "__main__":
    settings = AggregatorSettings.load()
    run(AGGREGATOR, settings, lambda: serve(settings))
