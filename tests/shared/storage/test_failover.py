"""Writes to a real Redis that has replicas."""

import asyncio
import itertools
import signal
from contextlib import suppress

import pytest

from benchmarks.faults.sentinel import connect, sentinel_group
from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.journal import NOW, Change, Journal
from cdgrs.storage.store import Store


@pytest.fixture
def group(tool, tmp_path):
    tool("redis-sentinel")
    with sentinel_group(tmp_path, replicas=2) as group:
        yield group


async def open_journal(group):
    url = group.env["CDGRS_REDIS_URL"]
    store = Store(ServiceSettings(redis_url=url, redis_sentinels=[group.sentinel.address]), "test")
    await store.open()
    return Journal(store, ["user"])


def put(name):
    return [Change("user", name, ["x"], [NOW])]


async def test_a_replica_that_was_not_promoted_cannot_vouch_for_a_write(group):
    journal = await open_journal(group)
    await journal.write(put("before"))
    connect(group.servers[1]).replicaof("no", "one")
    with pytest.raises(CdgrsError, match="Redis is unavailable"):
        async with journal.store.reaching(1):
            await journal.write(put("after"))


async def test_another_service_reads_each_acknowledged_write_throughout_a_failover(group):
    writer, reader = await open_journal(group), await open_journal(group)
    await reader.head()
    group.fail_over()
    new_master, read = None, 0
    async with asyncio.timeout(60):
        for number in itertools.count():
            with suppress(CdgrsError):
                await writer.write(put(str(number)))
                written = await writer.head()
                assert await reader.head() == written
                read += new_master is not None
            if read == 10:
                break
            if group.master is not group.servers[0]:
                new_master = group.master
    assert connect(new_master).hget("cdgrs:test:head", "mark") == written.mark


async def test_without_sentinel_a_write_and_its_repeat_wait_for_a_replica(group, monkeypatch):
    monkeypatch.setattr("cdgrs.storage.failover._CONFIRM_SECONDS", 0.2)
    url = group.env["CDGRS_REDIS_URL"].replace("main", group.master.address)
    journal = Journal(Store(ServiceSettings(redis_url=url), "test"), ["user"])
    for replica in group.servers[1:]:
        replica.send(signal.SIGSTOP)
    for _ in range(2):
        with pytest.raises(CdgrsError, match="a replica did not confirm"):
            await journal.write(put("a"), "request")
    monkeypatch.undo()
    group.servers[1].send(signal.SIGCONT)
    assert (await journal.write(put("a"), "request")).stored == 1
    assert connect(group.servers[1]).scard("cdgrs:test:index:user") == 1
    await journal.store.redis.aclose()
