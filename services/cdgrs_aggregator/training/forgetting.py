"""Taking an erased user out of the stored generation, which holds their features and the areas they go to."""

import numpy as np

from cdgrs.keys import key_of
from cdgrs.runtime.workers import in_thread
from cdgrs.storage.failures import RedisFullError
from cdgrs_aggregator.store import STORED_GENERATION, AggregatorStore
from cdgrs_aggregator.training.lease import Lease


async def forget_user(store: AggregatorStore, user_id: str) -> None:
    """Return once Redis holds nothing of the user. A running refresh may have seen them, so it ends first."""
    await store.forget(user_id)
    lease = Lease(store.store)
    while not await lease.run(lambda: _rewrite(store, key_of(user_id))):
        await lease.until_free()


async def _rewrite(store: AggregatorStore, key: int) -> None:
    """Take out all who are erased, so that erasures that have waited together need one write."""
    state, redis = await store.follower.certain(), store.store
    number, erased = state.refresh.generation, np.union1d(state.erased, np.array([key], np.uint64))
    stored = await STORED_GENERATION.get(redis, number) if number else None
    await STORED_GENERATION.drop_all(redis, but=number if stored else None)
    if stored and stored.holds_any(erased):
        try:
            await STORED_GENERATION.replace(redis, number, await in_thread(stored.without, erased))
        except RedisFullError:  # It is a cache, and running replicas have their copy.
            await STORED_GENERATION.drop(redis, number)
