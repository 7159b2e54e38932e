"""A domain's trainer: `python -m cdgrs_domain.training`.

It does each refresh in a worker process of its own, as a domain does, and so holds no data in between.
"""

import asyncio
import sys

from cdgrs.runtime.door import Door, internal_authorizer
from cdgrs.runtime.logs import start_logging
from cdgrs.runtime.server import listening, run
from cdgrs.runtime.workers import WORKER_FLAG, answer_parent
from cdgrs.storage import roster
from cdgrs.storage.store import Store
from cdgrs_domain.rpc.trainer import TRAINER_SERVICE, TrainerServicer
from cdgrs_domain.settings import DomainSettings


async def serve(settings: DomainSettings) -> None:
    redis = Store(settings, settings.store_name)
    await redis.open()
    door = Door(internal_authorizer(settings, settings.domain), settings.max_in_flight)
    async with listening(settings, {TRAINER_SERVICE: TrainerServicer()}, door):
        if settings.join_as:
            await roster.join(redis, settings, "trainers", settings.domain, settings.join_as)
        await asyncio.Future()


if __name__ == "__main__":
    settings = DomainSettings.load()
    service = f"{settings.domain}-trainer"
    if WORKER_FLAG in sys.argv:
        from cdgrs_domain.rpc.training_steps import TrainingSteps  # Only a worker loads the kernels.

        start_logging(service, settings.log_level)
        answer_parent(TrainingSteps(settings).take)
    else:
        run(service, settings, lambda: serve(settings))
