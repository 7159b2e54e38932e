"""The client of a service's Redis."""

from typing import Any

import redis.asyncio as redis
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from cdgrs.errors import not_ready
from cdgrs.names import split_address
from cdgrs.runtime.settings import ServiceSettings


def connect(settings: ServiceSettings) -> redis.Redis:
    """Return a client without retries, which could apply a write twice, and without its own timeouts."""
    url = settings.redis_url.get_secret_value()
    options: dict[str, Any] = {"protocol": 2, "socket_timeout": None, "retry": Retry(NoBackoff(), 0)}
    if settings.redis_password:
        options["password"] = settings.redis_password.get_secret_value()
    if url.startswith("rediss:") and settings.tls_authority:
        options["ssl_ca_certs"] = str(settings.tls_authority)
    try:
        options |= parse_url(url)
    except ValueError as error:
        raise not_ready(f"CDGRS_REDIS_URL: {error}") from None
    if not settings.redis_sentinels:
        return redis.Redis.from_pool(redis.BlockingConnectionPool(max_connections=32, **options))
    # With Sentinel, the URL's host is the name of the master.
    master = options.pop("host")
    options.pop("port", None)
    options["ssl"] = options.pop("connection_class", None) is not None
    watch = {name: value for name, value in options.items() if name != "db"} | {"socket_timeout": 0.5}
    sentinels = [split_address(address) for address in settings.redis_sentinels]
    return redis.Sentinel(sentinels, sentinel_kwargs=watch).master_for(
        master, max_connections=1024, **options
    )
