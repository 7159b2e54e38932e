"""Which items are new is all that a trainer takes over from the fit before."""

import asyncio

from cdgrs.client import Client, Item
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.store import Store
from cdgrs_domain.models.stored_fit import STORED_FIT


def test_an_item_that_came_after_the_first_fit_keeps_its_arrival_in_later_ones(start_cluster):
    cluster = start_cluster(["eat"], env={"CDGRS_AUTO_REFRESH": "false"})

    async def read_fit(generation):
        store = Store(ServiceSettings(redis_url=cluster.redis_url), "domain:eat")
        async with store.redis:
            return await STORED_FIT.get(store, generation)

    def arrivals_after(*item_ids):
        client.put_items("eat", [Item(item_id=item_id, description="pizza") for item_id in item_ids])
        fit = asyncio.run(read_fit(client.refresh().refresh.generation))
        return {item_id: at for item_id, at in zip(fit.item_ids, fit.arrivals.tolist(), strict=True) if at}

    with Client(cluster.address) as client:
        assert arrivals_after("old", "older") == {}
        second = arrivals_after("new")
        assert second.keys() == {"new"}
        assert arrivals_after(*(f"bulk{n}" for n in range(20))) == second
