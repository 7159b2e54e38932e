"""Keeping callers away from the half of the data that an unfinished restore has loaded."""

from collections.abc import AsyncIterator, Callable
from types import SimpleNamespace
from typing import Any

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from cdgrs.errors import not_ready
from cdgrs.storage.follower import Follower
from cdgrs_gateway.people.directory import Directory

_ALWAYS_OPEN = ("GetStatus", "Restore", "AbandonRestore")


def closed_during_restore(
    services: dict[ServiceDescriptor, object], follower: Follower[Directory]
) -> dict[ServiceDescriptor, object]:
    """Return the services, with every method on data refusing while a restore is unfinished."""
    return {
        service: SimpleNamespace(
            **{m.name: _closable(m, getattr(servicer, m.name), follower) for m in service.methods}
        )
        for service, servicer in services.items()
    }


def _closable(
    method: MethodDescriptor, answer: Callable[[Any], Any], follower: Follower[Directory]
) -> Callable[[Any], Any]:
    """Redis is asked only if the last known state has a restore, so queries pay nothing."""

    async def check_open() -> None:
        if follower.state.unfinished_loads and (await follower.current()).unfinished_loads:
            raise not_ready(
                "a restore is running or was interrupted. Wait for it, run it again, "
                "or give it up with `cdgrs restore --abandon`"
            )

    async def while_open(requests: AsyncIterator[Any]) -> AsyncIterator[Any]:
        async for request in requests:
            await check_open()
            yield request

    async def reply(request: Any) -> Any:
        await check_open()
        return await answer(request)

    async def replies(request: Any) -> AsyncIterator[Any]:
        await check_open()
        async for each in answer(request):
            yield each

    if method.name in _ALWAYS_OPEN:
        return answer
    if method.client_streaming:
        return lambda requests: answer(while_open(requests))
    careful = replies if method.server_streaming else reply
    return lambda request: careful(request) if follower.state.unfinished_loads else answer(request)
