"""A write in parts that stops between them, and is sent again."""

import pytest

from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.bulk import RecordWrite, write_in_parts
from cdgrs.storage.failures import RedisFullError
from cdgrs.storage.journal import NOW, Change, Journal
from cdgrs.storage.store import Store

NAMES = ["a", "b", "c"]
A_WHOLE_PART = 10**6


def put(name, value):
    return [Change("user", name, ["x"], [NOW + value])]


@pytest.fixture
async def journal(redis_url):
    store = Store(ServiceSettings(redis_url=redis_url), "test")
    yield Journal(store, ["user"])
    await store.redis.aclose()


async def go_on():
    pass


async def die():
    raise SystemError


async def send(journal, between=go_on):
    writes = (RecordWrite(put(name, b"bulk"), A_WHOLE_PART) for name in NAMES)
    return await write_in_parts(journal, writes, "request", between)


async def send_first_part(journal):
    with pytest.raises(SystemError):
        await send(journal, die)
    assert await stored(journal) == [b"bulk", None, None]


async def stored(journal):
    return [(await journal.get("user", name)).payloads().get("x") for name in NAMES]


async def test_sent_again_it_stores_the_rest_once_and_all_at_one_time(journal):
    await send_first_part(journal)
    assert await send(journal) == await send(journal) == (3, 0, 0)
    assert (await journal.head()).changes == 3
    assert len({(await journal.get("user", name)).values[0] for name in NAMES}) == 1


async def test_its_later_parts_undo_no_write_that_came_after_its_first(journal):
    await send_first_part(journal)
    await journal.write(put("a", b"later") + put("c", b"later"))
    assert await send(journal) == (2, 0, 1)
    assert await stored(journal) == [b"later", b"bulk", b"later"]


async def test_a_full_redis_refuses_all_of_it(journal):
    await journal.store.redis.config_set("maxmemory", 1)
    with pytest.raises(RedisFullError):
        await send(journal)
    assert await stored(journal) == [None] * 3


async def test_once_begun_it_is_finished_in_a_full_redis(journal):
    await send_first_part(journal)
    await journal.store.redis.config_set("maxmemory", 1)
    assert await send(journal) == (3, 0, 0)
    assert await stored(journal) == [b"bulk"] * 3
