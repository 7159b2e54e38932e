"""A replica that is stopped in order, as in a rolling update, fails no call."""

import grpc

from cdgrs.channels import PATIENT_MS, channel_options

_METHOD = "/test.Replica/Ask"


async def test_a_call_that_a_stopping_server_cancels_is_made_again(ports):
    """gRPC cancels a call that arrives in the instant of a shutdown. This server does so on purpose."""
    address, attempts = ports.reserve(), []

    async def ask(request, context):
        attempts.append(request)
        if len(attempts) == 1:
            await context.abort(grpc.StatusCode.CANCELLED, "CANCELLED")
        return b"answer"

    server = grpc.aio.server()
    server.add_generic_rpc_handlers(
        [
            grpc.method_handlers_generic_handler(
                "test.Replica", {"Ask": grpc.unary_unary_rpc_method_handler(ask)}
            )
        ]
    )
    server.add_insecure_port(address)
    await server.start()
    try:
        async with grpc.aio.insecure_channel(address, channel_options(PATIENT_MS, PATIENT_MS)) as channel:
            assert await channel.unary_unary(_METHOD)(b"question") == b"answer"
    finally:
        await server.stop(None)
    assert attempts == [b"question", b"question"]
