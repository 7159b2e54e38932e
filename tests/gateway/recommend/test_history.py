import asyncio
import time

import pytest
import pytest_asyncio

from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.store import Store
from cdgrs_gateway.recommend.history import AnswerHistory


@pytest_asyncio.fixture
async def store(redis_url):
    store = Store(ServiceSettings(redis_url=redis_url), "gateway")
    yield store
    await store.redis.aclose()


async def listed(history, user_id="", group_id=""):
    return [answer async for answer in history.newest_first(user_id, group_id)]


async def test_only_the_newest_answers_are_kept_and_no_key_outlives_them(store):
    history = AnswerHistory(store, 3600, 5)
    given = [
        history.save("hotels", [f"user-{n}", "all"], f"group-{n}", ["x"], time.time()) for n in range(2500)
    ]
    assert [answer.answer_id for answer in await listed(history, "all")] == given[:-6:-1]
    assert await listed(history, group_id="group-0") == []
    keys = await store.redis.keys()
    assert len(keys) == 3 * 5 + 2
    assert not any(b"user-" in key or b"group-" in key for key in keys)


@pytest.mark.parametrize("sweeping", [False, True])
async def test_an_old_answer_is_gone(store, sweeping):
    history = AnswerHistory(store, 0.5, 5)
    answer_id = history.save("hotels", ["a"], "", ["x"], time.time())
    await history.flush()
    sweeper = asyncio.create_task(history.expire_forever() if sweeping else asyncio.sleep(0))
    await asyncio.sleep(0.5)
    assert await history.find(answer_id) is None
    assert await listed(history, "a") == []
    while sweeping and await store.redis.dbsize():
        await asyncio.sleep(0.1)
    sweeper.cancel()


async def test_waiting_answers_are_written_on_the_way_out(store):
    history = AnswerHistory(store, 3600, 5)
    async with history.writing_behind():
        answer_id = history.save("hotels", ["a"], "", ["x"], time.time())
    assert (await AnswerHistory(store, 3600, 5).find(answer_id)).item_ids == ["x"]


async def test_erasures_at_the_same_time_leave_neither_user_in_a_shared_answer(store):
    history = AnswerHistory(store, 3600, 5)
    answer_id = history.save("hotels", ["a", "b", "c"], "", ["x"], time.time())
    await history.flush()
    await asyncio.gather(*(AnswerHistory(store, 3600, 5).forget(user_id) for user_id in "ab"))
    assert (await history.find(answer_id)).member_ids == ["c"]


async def test_a_question_asked_before_an_erasure_is_saved_without_that_user(store):
    history, asked = AnswerHistory(store, 3600, 5), time.time()
    await history.forget("a")
    before, after = (history.save("hotels", ["a", "b"], "", ["x"], when) for when in (asked, time.time()))
    await history.flush()
    assert [(await history.find(each)).member_ids for each in (before, after)] == [["b"], ["a", "b"]]


async def test_more_answers_than_one_step_takes_are_all_saved_listed_and_forgotten(store):
    history, members = AnswerHistory(store, 3600, 1000), [str(n) for n in range(100)]
    given = [history.save("hotels", members, "", ["x"], time.time()) for _ in range(120)]
    await history.forget("0")
    assert await listed(history, "0") == []
    assert [(each.answer_id, each.member_ids) for each in await listed(history, "1")] == [
        (answer_id, members[1:]) for answer_id in sorted(given, reverse=True)
    ]
