"""The servers that a store refuses to open on."""

import pytest
import redis

from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage import safety
from cdgrs.storage.store import Store


async def open_store(url, **settings):
    store = Store(ServiceSettings(redis_url=url, **settings), "test")
    try:
        await store.open()
    finally:
        await store.redis.aclose()


@pytest.mark.parametrize(
    ("denied", "reason"), [("-config", "appendfsync is hidden"), ("-info", "INFO is denied")]
)
async def test_a_redis_that_hides_its_settings_has_to_be_accepted(redis_url, denied, reason):
    server = redis.from_url(redis_url)
    server.execute_command("ACL", "SETUSER", "default", denied)
    with pytest.raises(CdgrsError, match=f"{reason}.*CDGRS_ACCEPT_UNSAFE_REDIS"):
        await open_store(redis_url)
    await open_store(redis_url, accept_unsafe_redis=True)
    assert server.get("cdgrs:test:format") == b"1"


async def test_a_command_that_is_denied_ends_the_start(redis_url):
    redis.from_url(redis_url).execute_command("ACL", "SETUSER", "default", "-eval")
    with pytest.raises(CdgrsError, match=r"Redis refuses a command.*eval"):
        await open_store(redis_url)


async def test_redis_cluster_is_refused_even_if_accepted_as_unsafe(redis_server, ports):
    redis_server.stop()
    bus = ports.reserve().rpartition(":")[2]
    redis_server.command = [*redis_server.command, "--cluster-enabled", "yes", "--cluster-port", bus]
    redis_server.start()
    with pytest.raises(CdgrsError, match="Redis Cluster is not supported"):
        await open_store(redis_server.url, accept_unsafe_redis=True)


def test_a_redis_before_version_7_is_refused():
    safety.check_kind({"redis_version": "10.0.0"})
    with pytest.raises(CdgrsError, match=r"Redis 6\.2\.14 is too old"):
        safety.check_kind({"redis_version": "6.2.14"})
