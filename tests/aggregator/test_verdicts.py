"""A user's record of verdicts, in a real Redis."""

import pytest

from cdgrs import limits
from cdgrs.errors import CdgrsError
from cdgrs.keys import key_of
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.journal import Change
from cdgrs.storage.packing import pack
from cdgrs.storage.store import Store
from cdgrs_aggregator.store import AggregatorStore
from cdgrs_aggregator.trust.feedback import Place, Verdict
from cdgrs_aggregator.verdicts import FEEDBACK, GOOD_VERDICTS_KEPT


@pytest.fixture
async def store(redis_url):
    redis = Store(ServiceSettings(redis_url=redis_url), "aggregator")
    await redis.open()
    store = AggregatorStore(redis)
    await store.follower.start()
    return store


async def stored_by_answer(store, verdicts):
    """Write verdicts as the first release did, oldest first."""
    names = [f"{verdict.answer_id}\n{verdict.item_id}" for verdict in verdicts]
    values = [n.to_bytes(8, "little") + pack(verdict) for n, verdict in enumerate(verdicts, 1)]
    await store.follower.journal.write([Change(FEEDBACK, "ann", names, values)])
    return await store.follower.current()


async def give(store, item_id, good):
    await store.put_verdicts({"ann": Verdict("new", "hotels", item_id, good, [])})
    return (await store.follower.current()).verdicts_of("ann")


async def test_of_several_answers_verdicts_on_a_place_the_latest_stands_and_all_are_withdrawn(store):
    given = [Verdict("z", "hotels", "inn", True, [1]), Verdict("a", "hotels", "inn", False, [2])]
    state = await stored_by_answer(store, given)
    assert state.verdicts_of("ann").vetoed == [("hotels", "inn")]
    assert state.credit[key_of("ann")].keys.tolist() == [2]
    mark = state.feedback_mark
    assert await store.withdraw_verdicts(["ann"], Place("hotels", "inn")) == 1
    state = await store.follower.current()
    assert not state.verdicts and state.feedback_mark > mark


async def test_the_oldest_good_verdict_makes_room_and_no_veto_comes_back_or_goes(store):
    old = [Verdict("a", "hotels", "forgiven", False, []), Verdict("a", "hotels", "vetoed", False, [])]
    good = [Verdict("b", "hotels", str(n), True, []) for n in range(GOOD_VERDICTS_KEPT - 1)]
    await stored_by_answer(store, [*old, Verdict("b", "hotels", "forgiven", True, []), *good])
    verdicts = await give(store, "one more", good=True)
    assert verdicts.vetoed == [("hotels", "vetoed")]
    assert len(verdicts.standing) == GOOD_VERDICTS_KEPT + 1
    assert ("hotels", "forgiven") not in verdicts.standing


async def test_a_veto_past_the_limit_is_refused_and_the_others_stay(store):
    await stored_by_answer(store, [Verdict("a", "hotels", str(n), False, []) for n in range(limits.VETOES)])
    with pytest.raises(CdgrsError, match=r"^verdict: .*withdraw"):
        await give(store, "one more", good=False)
    assert len((await give(store, "0", good=False)).vetoed) == limits.VETOES
