import asyncio

import pytest
import pytest_asyncio

from cdgrs.keys import key_of
from cdgrs.v1.ranking_pb2 import MODEL_BLEND
from cdgrs_gateway import metrics
from cdgrs_gateway.backends import Backends
from cdgrs_gateway.recommend.context_cache import ContextCache
from cdgrs_gateway.settings import GatewaySettings
from tests.gateway.town import PEOPLE


@pytest_asyncio.fixture
async def cache(town):
    domains = {name: town.processes[name][0].address for name in town.domains}
    aggregator = town.processes["aggregator"][0].address
    backends = Backends(
        GatewaySettings(domains=domains, aggregator=aggregator, internal_key=town.internal_key)
    )
    while not backends.connected:
        await asyncio.sleep(0.01)
    yield ContextCache(backends)
    for backend in backends.all.values():
        await backend.link.channel.close()


async def misses(cache):
    """Ask for three people's contexts, and return how many had to be fetched."""
    before = metrics.CONTEXT_MISSES._value.get()
    assert set((await cache.get("hotels", PEOPLE[:3], MODEL_BLEND, 30)).by_user) == set(PEOPLE[:3])
    return metrics.CONTEXT_MISSES._value.get() - before


@pytest.mark.parametrize(("dropped", "expected"), [([key_of(PEOPLE[0])], 1), (None, 3)])
async def test_contexts_that_were_on_their_way_during_a_write_are_not_kept(cache, dropped, expected):
    fetch = asyncio.create_task(misses(cache))
    await asyncio.sleep(0)
    cache.drop(dropped)
    assert await fetch == 3
    assert await misses(cache) == expected
    assert await misses(cache) == 0


async def test_contexts_from_before_a_domains_generation_are_dropped_and_not_kept(cache):
    await misses(cache)
    cache.note_generation("hotels", 10**6)
    assert [await misses(cache), await misses(cache)] == [3, 3]
