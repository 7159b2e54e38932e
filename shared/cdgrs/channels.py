"""Options for a gRPC channel that spreads calls over replicas and outlives any one of them."""

import json

from cdgrs import limits

RECONNECT_SECONDS = 0.2
"""The pause between attempts to reach a replica that is down. gRPC varies it by a fifth."""

PATIENT_MS = 120_000
"""How long a ping may wait behind a large message. At 1 Mbit/s the largest takes 34 s."""

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    # Every call is safe to repeat: it reads, or carries a request id.
    "methodConfig": [
        {
            "name": [{}],
            "retryPolicy": {
                "maxAttempts": 3,
                "initialBackoff": "0.01s",
                "maxBackoff": "0.05s",
                "backoffMultiplier": 2,
                # gRPC ends a call as CANCELLED if it arrives just as its server begins to drain.
                # One that the caller itself cancels is not tried again.
                "retryableStatusCodes": ["UNAVAILABLE", "CANCELLED"],
            },
        }
    ],
}


def channel_options(silence_ms: int, answer_ms: int, health_name: str = "") -> list[tuple[str, str | int]]:
    """Return the options. A replica is taken as gone if it is silent, or leaves a ping unanswered, so long.

    Only `answer_ms` notices a frozen replica, but a ping's answer may also wait behind a large reply.
    With `health_name`, calls go only to replicas whose health service says that it is serving.
    """
    health = {"healthCheckConfig": {"serviceName": health_name}} if health_name else {}
    return [
        ("grpc.service_config", json.dumps(_SERVICE_CONFIG | health)),
        ("grpc.service_config_disable_resolution", 1),
        ("grpc.enable_http_proxy", 0),
        ("grpc.enable_channelz", 0),
        ("grpc.max_receive_message_length", limits.INTERNAL_MESSAGE_BYTES),
        ("grpc.per_rpc_retry_buffer_size", 2 * limits.MESSAGE_BYTES),
        ("grpc.keepalive_time_ms", 1000),
        ("grpc.keepalive_timeout_ms", silence_ms),
        ("grpc.http2.ping_timeout_ms", answer_ms),
        ("grpc.keepalive_permit_without_calls", 1),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", int(1000 * RECONNECT_SECONDS)),
        ("grpc.dns_min_time_between_resolutions_ms", 1000),
    ]
