"""The checks of a Redis at start: whether it can serve at all, and whether it could lose data."""

from collections.abc import Mapping
from typing import Any

from cdgrs.errors import not_ready

OLDEST_REDIS = 7
"""The first major version with flags on scripts. Valkey gives its version as that of Redis 7.2."""

NO_CLUSTER = "Redis Cluster is not supported: use one server, or Sentinel"


def check_kind(info: Mapping[str, Any]) -> None:
    """Refuse a server whose INFO shows that it lacks what the services use."""
    version = str(info.get("redis_version", OLDEST_REDIS))
    if int(version.partition(".")[0]) < OLDEST_REDIS:
        raise not_ready(f"Redis {version} is too old: use Redis {OLDEST_REDIS} or later, or Valkey")
    if info.get("cluster_enabled"):
        raise not_ready(NO_CLUSTER)


def check_durability(info: Mapping[str, Any], fsync: str | None) -> None:
    """Refuse a server that could lose an acknowledged write. `fsync` is None if it hides its settings."""
    policy = info.get("maxmemory_policy")
    faults = {
        "appendonly is off": info and not info.get("aof_enabled"),
        f"appendfsync is {fsync or 'hidden'}, where it should be always": fsync != "always",
        f"maxmemory-policy is {policy}": info.get("maxmemory") and policy != "noeviction",
        "INFO is denied": not info,
    }
    if found := [fault for fault, holds in faults.items() if holds]:
        raise not_ready(
            f"this Redis could lose data: {'; '.join(found)}. "
            "Change that, or set CDGRS_ACCEPT_UNSAFE_REDIS=true"
        )
