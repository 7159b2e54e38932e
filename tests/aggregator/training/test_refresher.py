"""What a refresh leaves in the aggregator's store, with the training itself left out."""

from contextlib import asynccontextmanager

import pytest

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.keys import key_of
from cdgrs.runtime.settings import ClusterSettings
from cdgrs.storage.store import Store
from cdgrs_aggregator.clients.domains import Domains
from cdgrs_aggregator.store import STORED_GENERATION, AggregatorStore
from cdgrs_aggregator.training import refresher
from cdgrs_aggregator.training.offline import RefreshOutcome
from cdgrs_aggregator.trust.generation import Generation


@pytest.fixture
def settings(redis_url, ports):
    return ClusterSettings(redis_url=redis_url, domains={"down": ports.reserve()})


@pytest.fixture
async def store(settings):
    redis = Store(settings, "aggregator")
    async with redis.redis:
        await redis.open()
        yield AggregatorStore(redis)


@pytest.fixture
def refresh(settings, store, monkeypatch):
    async def refresh(erased_meanwhile=()):
        async def make_generation(number):
            for user_id in erased_meanwhile:
                await store.forget(user_id)
            await STORED_GENERATION.put(store.store, number, Generation(number))
            return RefreshOutcome({}, [])

        @asynccontextmanager
        async def worker(module):
            yield make_generation

        monkeypatch.setattr(refresher, "worker", worker)
        assert await refresher.Refresher(store, Domains(settings)).try_refresh()

    return refresh


async def test_a_user_who_is_erased_during_a_refresh_stays_masked_until_the_next(store, refresh):
    await store.forget("before")
    await store.forget("again")
    await refresh(erased_meanwhile=["again", "during"])
    assert set((await store.follower.certain()).erased_at) == {key_of("again"), key_of("during")}
    await refresh()
    assert not (await store.follower.certain()).erased_at


async def test_a_crash_while_publishing_leaves_no_old_generation_behind(store, refresh, monkeypatch):
    put_refresh = store.put_refresh

    async def crash_once_recorded(record, *erased):
        await put_refresh(record, *erased)
        if record.generation == 2:
            raise unavailable("it crashed")

    await refresh()
    with monkeypatch.context() as patch, pytest.raises(CdgrsError, match="it crashed"):
        patch.setattr(store, "put_refresh", crash_once_recorded)
        await refresh()
    assert await store.store.redis.keys("*:blob:*") == [b"cdgrs:aggregator:blob:trust:2"]
