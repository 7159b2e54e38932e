"""An erasure is not done while a stored generation holds the user's row."""

import signal
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
import redis

from cdgrs.client import Client, Item, Position
from cdgrs.user_context import keys_of
from tests.aggregator.refreshing import fill, listed, restart, workers
from tests.waiting import eventually

USERS = [f"u{n}" for n in range(40)]


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster()


@pytest.fixture(scope="module")
def admin(own):
    with Client(own.address) as client:
        for domain in ("restaurants", "hotels"):
            fill(client, domain, range(len(USERS)))
        client.refresh()
        yield client


@pytest.fixture
def database(own):
    with redis.Redis.from_url(own.redis_url) as database:
        yield database


def stored_with(database, user_id):
    names, key = database.keys("*blob:trust:*"), keys_of([user_id]).tobytes()
    return [name for name in names if key in b"".join(database.lrange(name, 0, -1))]


def test_the_stored_generation_loses_the_user_and_serves_the_others_as_before(own, admin, database):
    def trust():
        return {user: list(admin.get_reputation(user, USERS).trust) for user in USERS[1:]}

    (name,) = stored_with(database, "u0")
    database.copy(name, name + b"0")  # as a refresh leaves it that dies before publishing
    assert not admin.erase_user("u0").pending
    assert not stored_with(database, "u0")
    before = trust()
    restart(own, admin, "aggregator")
    assert not admin.get_status().refresh.error
    assert trust() == before
    assert any(map(any, before.values())) and listed(admin, "hotels", "u1")


def test_an_erasure_waits_for_a_running_refresh_which_may_have_seen_the_user(own, admin, database):
    with ThreadPoolExecutor() as pool:
        refresh = pool.submit(admin.refresh)
        eventually(lambda: workers(own, "aggregator"))
        (worker,) = workers(own, "aggregator")
        worker.send_signal(signal.SIGSTOP)
        try:
            erasure = pool.submit(admin.erase_user, "u2")
            assert not wait([erasure], timeout=1).done
        finally:
            worker.send_signal(signal.SIGCONT)
        assert not erasure.result().pending
        assert refresh.result().refresh.generation == 2
    assert stored_with(database, "u3") and not stored_with(database, "u2")


def test_an_export_gives_the_areas_of_the_last_refresh_until_the_user_is_erased(admin):
    places = {"quay": (-33.86, 151.21), "park": (51.5, -0.16)}
    admin.put_items(
        "hotels",
        [Item(item_id=i, position=Position(latitude=a, longitude=b)) for i, (a, b) in places.items()],
    )
    admin.put_ratings("hotels", [("traveller", place, 4) for place in places])
    admin.refresh()
    areas = sorted(admin.export_user("traveller").areas, key=lambda area: area.latitude)
    assert [(area.domain, area.visits) for area in areas] == [("hotels", 1)] * 2
    assert [(a.latitude, a.longitude) for a in areas] == [pytest.approx(p, abs=1e-4) for p in places.values()]
    assert not admin.export_user("u5").areas
    admin.erase_user("traveller")
    assert not admin.export_user("traveller").areas
