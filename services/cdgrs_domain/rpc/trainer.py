"""TrainerService: it hands each step to a worker process, and does none of the work itself."""

from collections.abc import AsyncIterator

from cdgrs.runtime.workers import worker
from cdgrs.v1 import trainer_service_pb2 as pb

TRAINER_SERVICE = pb.DESCRIPTOR.services_by_name["TrainerService"]


class TrainerServicer:
    async def Train(self, steps: AsyncIterator[pb.TrainRequest]) -> AsyncIterator[pb.TrainResponse]:
        async with worker("cdgrs_domain.training") as ask:
            async for step in steps:
                reply = await ask(step)
                if step.HasField("fit"):
                    break
                yield reply
            else:
                return
        yield reply  # The worker has ended, so another domain's fit can have its memory.
