"""A domain's process: `python -m cdgrs_domain`."""

import asyncio

from cdgrs.runtime.door import Door, internal_authorizer
from cdgrs.runtime.server import in_background, listening, run
from cdgrs.storage import roster
from cdgrs.storage.servicer import StoreServicer
from cdgrs.storage.store import Store
from cdgrs.v1 import (
    domain_service_pb2,
    item_service_pb2,
    rating_service_pb2,
    store_service_pb2,
    topic_service_pb2,
    user_records_service_pb2,
)
from cdgrs_domain.data.scale import Scale
from cdgrs_domain.data.storage.layout import DERIVED_KINDS, USER_KINDS
from cdgrs_domain.precompile import load_query_kernels
from cdgrs_domain.rpc.candidates import CANDIDATE_SERVICE, CandidateServicer
from cdgrs_domain.rpc.domain import DomainServicer
from cdgrs_domain.rpc.items import ItemServicer
from cdgrs_domain.rpc.ratings import RatingServicer
from cdgrs_domain.rpc.topics import TopicServicer
from cdgrs_domain.rpc.trainer import TRAINER_SERVICE, TrainerServicer
from cdgrs_domain.rpc.user_records import UserRecordsServicer
from cdgrs_domain.serving.store import ServingStore
from cdgrs_domain.settings import DomainSettings


async def serve(settings: DomainSettings) -> None:
    load_query_kernels()
    redis = Store(settings, settings.store_name)
    await redis.open()
    store = ServingStore(redis, settings.domain, settings.cache_mb * 2**20)
    await store.set_scale(Scale.parse(settings.scale) if settings.scale else None)
    await store.follower.start()
    servicers = {
        domain_service_pb2.DESCRIPTOR.services_by_name["DomainService"]: DomainServicer(store),
        rating_service_pb2.DESCRIPTOR.services_by_name["RatingService"]: RatingServicer(store),
        item_service_pb2.DESCRIPTOR.services_by_name["ItemService"]: ItemServicer(store),
        topic_service_pb2.DESCRIPTOR.services_by_name["TopicService"]: TopicServicer(store),
        user_records_service_pb2.DESCRIPTOR.services_by_name["UserRecordsService"]: UserRecordsServicer(
            store
        ),
        CANDIDATE_SERVICE: CandidateServicer(store),
        TRAINER_SERVICE: TrainerServicer(),
        store_service_pb2.DESCRIPTOR.services_by_name["StoreService"]: StoreServicer(
            redis, USER_KINDS, DERIVED_KINDS, store.forget
        ),
    }
    door = Door(internal_authorizer(settings, settings.domain), settings.max_in_flight)
    async with (
        in_background(store.follower.follow),
        listening(settings, servicers, door, readiness=store.follower.readiness),
    ):
        if settings.join_as:
            await roster.join(redis, settings, "domains", settings.domain, settings.join_as)
        await asyncio.Future()


if __name__ == "__main__":
    settings = DomainSettings.load()
    run(settings.domain, settings, lambda: serve(settings))
