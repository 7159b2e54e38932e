"""The bounds on calls that run and wait."""

import asyncio
from collections import Counter

import grpc
import pytest

from cdgrs.errors import CdgrsError
from cdgrs.runtime.intake import eager_server
from cdgrs.runtime.turnstile import Turnstile


async def queued(turnstile, count):
    tasks = [asyncio.create_task(turnstile.enter()) for _ in range(count)]
    await asyncio.sleep(0)
    return tasks


async def test_a_burst_waits_in_order_and_what_is_beyond_the_line_is_refused():
    turnstile = Turnstile(1)
    first, *waiting, last = await queued(turnstile, 10)
    assert first.done()
    assert last.exception().code == grpc.StatusCode.RESOURCE_EXHAUSTED
    for place, task in enumerate(waiting):
        assert not any(later.done() for later in waiting[place:])
        turnstile.leave()
        await task


async def test_a_line_that_does_not_move_takes_nobody_else():
    turnstile = Turnstile(1)
    _, waiting = await queued(turnstile, 2)
    await asyncio.sleep(0.6)
    with pytest.raises(CdgrsError, match="overloaded"):
        await turnstile.enter()
    turnstile.leave()
    await waiting


async def test_callers_that_give_up_cost_no_place():
    turnstile = Turnstile(1)
    _, gone_early, gone_when_called, patient = await queued(turnstile, 4)
    gone_early.cancel()
    turnstile.leave()
    gone_when_called.cancel()
    await patient
    (extra,) = await queued(turnstile, 1)
    assert not extra.done()
    extra.cancel()


async def test_calls_that_queue_inside_grpc_are_noticed(ports):
    """This fails if gRPC stops using the private method that the server overrides."""
    seen, address = [], ports.reserve()
    server = eager_server([], seen.append)
    server.add_insecure_port(address)
    await server.start()
    with grpc.insecure_channel(address) as channel:
        await asyncio.to_thread(grpc.channel_ready_future(channel).result)
        # These calls come while the event loop is blocked.
        calls = [channel.unary_unary("/No/Such").future(b"") for _ in range(500)]
        codes = await asyncio.to_thread(lambda: Counter(call.code() for call in calls))
    await server.stop(1)
    assert codes == {grpc.StatusCode.UNIMPLEMENTED: 500}
    assert any(seen)
    assert not seen[-1]
