import random
from itertools import pairwise

import pytest

from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.dump import dump
from cdgrs.storage.journal import NOW, Change, Journal
from cdgrs.storage.loading import Loader
from cdgrs.storage.store import Store


@pytest.fixture
async def stores(redis_url):
    """A store with some users, and an empty one."""
    source, target = (Store(ServiceSettings(redis_url=redis_url), owner) for owner in ("source", "target"))
    changes = [Change("user", f"user {n}", ["place"], [NOW + bytes([n]) * n]) for n in range(40)]
    await Journal(source, ["user"]).write(changes)
    yield source, target
    for store in (source, target):
        await store.redis.aclose()


async def dumped(store):
    return b"".join([chunk async for chunk in dump(store)])


async def records(store):
    journal = Journal(store, ["user"])
    return [record.payloads() async for some in journal.read(await journal.slots("user")) for record in some]


async def stage(loader, load_id, chunks):
    await loader.begin(load_id)
    for number, chunk in enumerate(chunks):
        await loader.stage(load_id, number, chunk)


@pytest.mark.parametrize("seed", range(3))
async def test_a_load_that_stopped_at_any_chunk_is_replaced_whole_or_undone_whole(stores, seed):
    source, target = stores
    data, rng, loader = await dumped(source), random.Random(seed), Loader(target, ["user"])
    cuts = [0, *sorted(rng.sample(range(10, len(data)), 6)), len(data)]
    chunks = [data[start:end] for start, end in pairwise(cuts)]
    for stop in range(len(chunks)):
        await stage(loader, "stopped", chunks[:stop])
        with pytest.raises(CdgrsError, match="another took over"):
            await loader.finish("stopped", len(chunks), [])
        await stage(loader, "again", chunks)
        await loader.finish("again", len(chunks), ["stopped"])
        assert await records(target) == await records(source)
        await loader.undo(["stopped"])
        assert await records(target) == await records(source)
        await loader.undo(["again"])
        assert await target.redis.keys(target.prefix + "*user*") == []


async def test_a_load_with_a_chunk_left_over_does_not_count_as_finished(stores):
    source, target = stores
    data, loader = await dumped(source), Loader(target, ["user"])
    await stage(loader, "load", [data[:100], data[100:]])
    with pytest.raises(CdgrsError, match="lost its connection"):
        await loader.finish("load", 1, [])
