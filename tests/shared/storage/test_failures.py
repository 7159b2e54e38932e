"""What a real Redis's refusals and outages become."""

import pytest
from grpc import StatusCode

from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.failures import RedisFullError, RedisRefusalError
from cdgrs.storage.store import Store

WRITE = "SET name secret"


@pytest.mark.parametrize(
    ("change", "command", "kind", "code", "words"),
    [
        ("CONFIG SET maxmemory 1", WRITE, RedisFullError, "RESOURCE_EXHAUSTED", "Redis is full"),
        ("ACL SETUSER default -set", WRITE, RedisRefusalError, "FAILED_PRECONDITION", "no permissions.*set"),
        ("PING", "ABSENT secret", RedisRefusalError, "FAILED_PRECONDITION", "unknown command 'ABSENT'"),
        ("CONFIG SET min-replicas-to-write 1", WRITE, CdgrsError, "UNAVAILABLE", "Redis is unavailable"),
        ("CLIENT PAUSE 1000 WRITE", WRITE, CdgrsError, "UNAVAILABLE", "did not answer in time"),
    ],
)
async def test_a_refusal_is_told_from_an_outage_and_quotes_no_data(
    redis_url, change, command, kind, code, words
):
    store = Store(ServiceSettings(redis_url=redis_url), "test")
    await store.redis.execute_command(*change.split())
    with pytest.raises(CdgrsError, match=words) as raised:
        async with store.reaching(0.5):
            await store.redis.pipeline(transaction=False).execute_command(*command.split()).execute()
    assert (raised.type, raised.value.code) == (kind, StatusCode[code])
    assert "secret" not in raised.value.message
    await store.redis.aclose()


async def test_a_sentinel_that_is_away_is_named_in_few_words(ports):
    address = ports.reserve()
    store = Store(ServiceSettings(redis_url="redis://main", redis_sentinels=[address]), "test")
    with pytest.raises(CdgrsError, match=f"No master found for 'main'.{{0,40}}connecting to {address}"):
        await store.write(("SET", "key", 1))
