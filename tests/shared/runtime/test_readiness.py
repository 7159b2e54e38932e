"""Which of a service's replicas a link calls."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from cdgrs.runtime.door import Door, internal_authorizer
from cdgrs.runtime.links import Link
from cdgrs.runtime.readiness import Readiness
from cdgrs.runtime.server import listening
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.v1 import store_service_pb2 as pb
from cdgrs.v1.store_service_pb2_grpc import StoreServiceStub

CALLS = 20


class Replica:
    """Says that it is full if it is the second one."""

    def __init__(self, number):
        self.number, self.readiness = number, Readiness()
        self.called = asyncio.Event()

    def __getattr__(self, method):
        async def answer(request):
            self.called.set()
            return pb.DescribeStoreResponse(full=self.number == 1)

        return answer


@pytest.fixture
async def pair(ports):
    replicas, addresses = [Replica(0), Replica(1)], [ports.reserve(), ports.reserve()]
    async with AsyncExitStack() as stack:
        for replica, address in zip(replicas, addresses, strict=True):
            settings = ServiceSettings(listen=address, drain_seconds=0)
            servicers = {pb.DESCRIPTOR.services_by_name["StoreService"]: replica}
            door = Door(internal_authorizer(settings, "hotels"), settings.max_in_flight)
            await stack.enter_async_context(listening(settings, servicers, door, readiness=replica.readiness))
        yield replicas, Link("hotels", "ipv4:" + ",".join(addresses), settings).stub(StoreServiceStub)


async def until_answered_by(stub, numbers):
    for _ in range(100):
        replies = [await stub.DescribeStore(pb.DescribeStoreRequest()) for _ in range(CALLS)]
        if {int(reply.full) for reply in replies} == numbers:
            return
    pytest.fail(f"the calls did not go to {numbers}")


async def test_calls_avoid_a_replica_that_is_behind_unless_all_are(pair):
    (first, second), stub = pair
    await until_answered_by(stub, {0, 1})
    first.readiness.set(False)
    await until_answered_by(stub, {1})
    second.readiness.set(False)
    await until_answered_by(stub, {0, 1})
    first.readiness.set(True)
    await until_answered_by(stub, {0})


async def test_a_call_starts_before_it_is_awaited_so_that_several_run_side_by_side(pair):
    replicas, stub = pair
    call = stub.DescribeStore(pb.DescribeStoreRequest())
    arrivals = [asyncio.create_task(replica.called.wait()) for replica in replicas]
    arrived, _ = await asyncio.wait(arrivals, timeout=10, return_when=asyncio.FIRST_COMPLETED)
    await call
    assert arrived
