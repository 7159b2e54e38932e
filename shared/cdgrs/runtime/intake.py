"""A gRPC server whose waiting calls reach Python, where they can be refused with a reason.

grpc.aio asks its core for one call at a time, hardly faster than a busy event loop finishes them.
An overload thus queues in the core for seconds, and ends there as CANCELLED. No public option
changes that, so this overrides the private `_request_call`. A gRPC without it would serve as usual.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

_AHEAD = 1024
_BACKLOG = 32

_CoreServer = cygrpc.AioServer


def eager_server(options: Sequence[tuple[str, Any]], pace: Callable[[bool], None]) -> grpc.aio.Server:
    """Return the server. Before each call it tells `pace` whether it has a backlog."""
    asked: deque[asyncio.Task[Any]] = deque()

    class EagerCoreServer(_CoreServer):  # type: ignore[valid-type, misc]
        backlog = False

        async def _request_call(self) -> Any:
            while len(asked) < _AHEAD:
                asked.append(asyncio.create_task(super()._request_call()))
                # At shutdown they all fail, and only the first is awaited.
                asked[-1].add_done_callback(lambda task: task.cancelled() or task.exception())
            self.backlog = asked[0 if self.backlog else _BACKLOG].done()
            pace(self.backlog)
            return await asked.popleft()

    cygrpc.AioServer = EagerCoreServer
    try:
        return grpc.aio.server(options=options)
    finally:
        cygrpc.AioServer = _CoreServer
