"""Finding and reaching the Redis replicas that hold copies of a store."""

import asyncio
import re
from typing import Any, NamedTuple

import redis.asyncio as redis

from cdgrs.errors import unavailable

_CATCH_UP_SECONDS = 5
_POLL_SECONDS = 0.02


class ReplicaAddress(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


async def replicas_of(server: Any) -> set[ReplicaAddress]:
    """Return a server's connected replicas and, for a master behind Sentinel, those that are away too."""
    info = await server.info("replication")
    listed = [replica for name, replica in info.items() if re.fullmatch(r"slave\d+", name)]
    pool = server.connection_pool
    if isinstance(pool, redis.SentinelConnectionPool):
        sentinels = pool.sentinel_manager.sentinels
        replies = await asyncio.gather(
            *(sentinel.sentinel_slaves(pool.service_name) for sentinel in sentinels), return_exceptions=True
        )
        known = [reply for reply in replies if not isinstance(reply, BaseException)]
        if not known:
            raise unavailable("no Sentinel answers")
        listed += [replica for reply in known for replica in reply]
    return {ReplicaAddress(str(replica["ip"]), int(replica["port"])) for replica in listed}


def connect_like(master: Any, address: ReplicaAddress) -> redis.Redis:
    """Return a client for a replica, with the password and the TLS settings of its master's."""
    pool = master.connection_pool
    kind = redis.SSLConnection if issubclass(pool.connection_class, redis.SSLConnection) else redis.Connection
    options = {k: v for k, v in pool.connection_kwargs.items() if k not in ("connection_pool", "path")}
    return redis.Redis.from_pool(redis.ConnectionPool(connection_class=kind, **options | address._asdict()))


async def wait_until_level(replica: Any, master_info: dict[str, Any]) -> None:
    """Return once a replica has all that its master had when it gave this `INFO replication`."""
    for _ in range(round(_CATCH_UP_SECONDS / _POLL_SECONDS)):
        info = await replica.info("replication")
        same_history = info["master_replid"] == master_info["master_replid"]
        if same_history and info["master_repl_offset"] >= master_info["master_repl_offset"]:
            return
        await asyncio.sleep(_POLL_SECONDS)
    raise unavailable("it has not caught up with its master")
