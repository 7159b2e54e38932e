"""A grpc.aio server that does nothing but call others, and echoes the request.

    python -m benchmarks.speed.relay ADDRESS [STEP ...]

Steps run in turn. A step is addresses joined by commas, which are called at the same time.
"""

import asyncio
import sys

import grpc
import uvloop

from benchmarks.speed.load import RECOMMEND


async def serve(address: str, steps: list[str]) -> None:
    channels = [
        [grpc.aio.insecure_channel(to, [("grpc.enable_http_proxy", 0)]) for to in step.split(",")]
        for step in steps
    ]
    calls = [[channel.unary_unary(RECOMMEND) for channel in step] for step in channels]

    async def relay(request: bytes, _: object) -> bytes:
        for step in calls:
            await (step[0](request) if len(step) == 1 else asyncio.gather(*(call(request) for call in step)))
        return request

    _, service, method = RECOMMEND.split("/")
    handler = grpc.method_handlers_generic_handler(
        service, {method: grpc.unary_unary_rpc_method_handler(relay)}
    )
    server = grpc.aio.server(handlers=[handler])
    server.add_insecure_port(address)
    await server.start()
    await server.wait_for_termination()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1], sys.argv[2:]))
