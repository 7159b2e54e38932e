"""A journal in a real Redis, and a replica that follows it."""

import asyncio
import random

import pytest

from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.dump import dump
from cdgrs.storage.failures import RedisFullError
from cdgrs.storage.follower import Follower
from cdgrs.storage.journal import NOW, Change, Head, Journal, slot_of
from cdgrs.storage.loading import Loader
from cdgrs.storage.store import Store


class Copy(dict):
    def take(self, records):
        self.update({record.key: record.payloads() for record in records})

    async def settle(self):
        for key in [key for key, fields in self.items() if not fields]:
            del self[key]


def put(name, field, value, time=None):
    return Change("user", name, [field], [(time.to_bytes(8, "little") if time else NOW) + value])


@pytest.fixture
async def journal(redis_url):
    store = Store(ServiceSettings(redis_url=redis_url), "test")
    await store.open()
    await store.redis.config_set("appendfsync", "no")
    yield Journal(store, ["user"])
    await store.redis.aclose()


async def follow(journal):
    follower = Follower(journal, Copy)
    await follower.start()
    return follower


async def test_the_newest_value_wins_and_among_equals_the_last(journal):
    counts = await journal.write([put("a", "x", b"1", 20), put("a", "x", b"2", 10), put("a", "x", b"3", 20)])
    assert counts == (1, 1, 1)
    assert (await journal.get("user", "a")).payloads() == {"x": b"3"}


async def test_a_repeated_write_does_not_undo_a_later_one(journal):
    first = await journal.write([put("a", "x", b"1")], "request")
    await journal.write([put("a", "x", b"2")])
    assert await journal.write([put("a", "x", b"1")], "request") == first
    assert (await journal.get("user", "a")).payloads() == {"x": b"2"}
    assert (await journal.head()).changes == 2


async def test_a_replica_that_follows_equals_one_that_loads_afresh(journal):
    follower, rng = await follow(journal), random.Random(0)
    for step in range(300):
        name, field = rng.choice(["a", "a:b", "b", "é"]), rng.choice(["b:c", "c", "d"])
        removals = [Change("user", name, remove=[field]), Change("user", name, drop=True)]
        await journal.write([rng.choice([*removals, *[put(name, field, b"%d" % step)] * 4])])
        if rng.random() < 0.2:
            assert await follower.current() == (await follow(journal)).state


async def test_a_replica_reloads_when_the_log_has_moved_past_it(journal):
    await journal.write([put("a", "x", b"1")])
    follower = await follow(journal)
    for name in "bcd":
        await journal.write([put(name, "x", b"1")])
    await journal.store.redis.xtrim(journal.store.prefix + "log", 1, approximate=False)
    assert len(await follower.current()) == 4


@pytest.mark.parametrize("later_writes", [0, 1, 3])
async def test_a_replica_forgets_a_write_that_a_failover_lost(journal, later_writes):
    redis = journal.store.redis
    await journal.write([put("a", "x", b"kept")])
    snapshot = {key: await redis.dump(key) for key in await redis.keys()}
    await journal.write([put("b", "x", b"lost")])
    follower = await follow(journal)
    await redis.flushall()
    for key, value in snapshot.items():
        await redis.restore(key, 0, value)
    for number in range(later_writes):
        await journal.write([put(f"c{number}", "x", b"new")])
    values = sorted(fields["x"] for fields in (await follower.current()).values())
    assert values == [b"kept"] + [b"new"] * later_writes


async def test_a_dump_loads_only_into_an_empty_store(journal, redis_url):
    await journal.write([put("a", f"field{number}", b"\0\xff") for number in range(9_000)])
    other = Journal(Store(ServiceSettings(redis_url=redis_url), "other"), ["user"])
    follower = await follow(other)
    loader, chunks = Loader(other.store, ["user"]), [chunk async for chunk in dump(journal.store)]
    await loader.begin("first")
    for number, chunk in enumerate(chunks):
        await loader.stage("first", number, chunk)
    await loader.finish("first", len(chunks), [])
    assert await follower.current() == (await follow(journal)).state != {}
    with pytest.raises(CdgrsError, match="there is data"):
        await loader.check_empty(["another"])
    await other.store.redis.aclose()


async def test_a_load_is_not_lost_when_its_caller_gives_up(journal):
    await journal.write([put("a", "x", b"1")])
    begun, go_on, made = asyncio.Event(), asyncio.Event(), []

    class Slow(Copy):
        async def settle(self):
            made.append(self)
            begun.set()
            await go_on.wait()

    follower = Follower(journal, Slow)
    caller = asyncio.create_task(follower.current())
    await begun.wait()
    caller.cancel()
    assert not follower.readiness.ready
    go_on.set()
    assert len(await follower.current()) == len(made) == 1
    assert follower.readiness.ready


async def test_one_load_is_enough_though_the_log_is_shorter_than_the_load(journal, monkeypatch):
    monkeypatch.setattr("cdgrs.storage.follower._POLL_SECONDS", 0)
    await journal.write([put(str(number), "x", b"old") for number in range(1000)])
    read, rng = journal.read, random.Random(0)

    async def read_beside_writes(slots):
        async for records in read(slots):
            await journal.write([put(str(rng.randrange(1000)), "x", b"new")])
            await journal.store.redis.xtrim(journal.store.prefix + "log", 1, approximate=False)
            yield records

    follower = Follower(journal, Copy)
    with monkeypatch.context() as patch:
        patch.setattr(journal, "read", read_beside_writes)
        await follower.start()
    loaded = follower.state
    assert await follower.current() is loaded
    assert loaded == (await follow(journal)).state


async def test_the_log_is_bounded_by_bytes_and_keeps_its_newest_entries(journal):
    redis, log = journal.store.redis, journal.store.prefix + "log"
    for _ in range(2100):
        await journal.write([put("a", "x", b"1")])
    assert await journal.changed(Head(), await journal.head()) == [slot_of("user", "a")]
    megabyte = [Change("k" * 2**20, "a")]
    for _ in range(40):
        await journal.write(megabyte)
    assert 8 <= await redis.xlen(log) <= 16


async def test_a_full_redis_takes_removals_and_nothing_that_comes_with_one(journal):
    await journal.write([put("a", "x", b"1"), put("b", "x", b"1")])
    await journal.store.redis.config_set("maxmemory", 1)
    removal = Change("user", "a", drop=True)
    with pytest.raises(RedisFullError):
        await journal.write([removal, put("c", "x", b"1")])
    with pytest.raises(RedisFullError):
        await journal.store.put_blob("fit", b"1")
    await journal.write([removal])
    assert list((await follow(journal)).state) == [key_of("b")]
    assert await journal.store.is_full()
