import random
from dataclasses import dataclass, make_dataclass

import numpy as np
import pytest

from cdgrs.errors import CdgrsError
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.packing import pack
from cdgrs.storage.results import StoredResult
from cdgrs.storage.store import Store


@dataclass
class Model:
    weights: np.ndarray


STORED, MODEL = StoredResult("model", Model, version=1), Model(np.arange(20.0))


@pytest.fixture
async def store(redis_url):
    store = Store(ServiceSettings(redis_url=redis_url), "test")
    await store.open()
    yield store
    await store.redis.aclose()


async def test_any_changed_byte_and_any_cut_sets_a_result_aside(store):
    await STORED.put(store, 1, MODEL)
    assert (await STORED.get(store, 1)).weights.tolist() == MODEL.weights.tolist()
    whole, rng = await store.get_blob("model:1"), random.Random(0)
    for place in [*range(8), *rng.sample(range(len(whole)), 30)]:
        changed = bytearray(whole)
        changed[place] ^= rng.randrange(1, 256)
        for damaged in (bytes(changed), whole[:place]):
            await store.put_blob("model:1", damaged)
            assert await STORED.get(store, 1) is None


async def test_one_that_is_missing_of_another_version_or_with_other_fields_is_set_aside(store):
    await StoredResult("model", Model, version=2).put(store, 2, MODEL)
    await STORED.put(store, 3, make_dataclass("Newer", ["weights", "bias"])(MODEL.weights, 1.0))
    await STORED.put(store, 4, make_dataclass("Older", [])())
    await store.redis.set(store.prefix + "blob:model:5", "not a list")
    assert [await STORED.get(store, generation) for generation in range(1, 6)] == [None] * 5


async def test_one_without_a_header_is_of_version_1(store):
    await store.put_blob("model:1", pack(MODEL))
    assert (await STORED.get(store, 1)).weights.tolist() == MODEL.weights.tolist()
    assert await StoredResult("model", Model, version=2).get(store, 1) is None


async def test_an_outage_sets_nothing_aside(store, redis_server):
    await STORED.put(store, 1, MODEL)
    redis_server.stop()
    with pytest.raises(CdgrsError):
        await STORED.get(store, 1)
