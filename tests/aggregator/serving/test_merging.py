"""One user's verdicts given to another, in a real Redis."""

import pytest

from cdgrs.keys import key_of
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.store import Store
from cdgrs_aggregator.serving.merging import move_verdicts
from cdgrs_aggregator.store import AggregatorStore
from cdgrs_aggregator.training.outdated import has_changed, has_changed_much
from cdgrs_aggregator.trust.feedback import Verdict


@pytest.fixture
async def store(redis_url):
    redis = Store(ServiceSettings(redis_url=redis_url), "aggregator")
    await redis.open()
    store = AggregatorStore(redis)
    await store.follower.start()
    return store


async def test_credit_follows_the_guest_but_not_twice_and_not_to_oneself(store):
    credited = {
        "guest": ["account", "ann"],
        "account": ["guest"],
        "ann": ["guest"],
        "bob": ["guest", "account"],
    }
    await store.put_verdicts(
        {
            user: Verdict("a", "hotels", user, True, list(map(key_of, others)))
            for user, others in credited.items()
        }
    )
    await move_verdicts(store, "guest", "account")
    state = await store.follower.current()
    assert {
        (verdicts.user_id, verdict.item_id): verdict.contributors
        for verdicts in state.verdicts.values()
        for verdict in verdicts.standing.values()
    } == {
        ("account", "guest"): [key_of("ann")],
        ("account", "account"): [],
        ("ann", "ann"): [key_of("account")],
        ("bob", "bob"): [key_of("account")],
    }


async def test_a_merge_waits_for_the_next_refresh_and_does_not_put_off_an_erasures(store):
    await store.mask_merged("guest")
    state = await store.follower.current()
    assert has_changed(state, {}) and not has_changed_much(state, {})
    await store.forget("guest")
    await store.mask_merged("guest")
    assert has_changed_much(await store.follower.current(), {})
