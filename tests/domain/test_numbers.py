"""Numbers that other recommenders got wrong, through the cluster."""

import math
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import redis

from cdgrs.client import Client, RatingColumns, query

MODELS = ["blend", "paper"]


def put(client, domain, ratings):
    client.put_ratings(domain, [(u, i, r) for u, rated in ratings.items() for i, r in rated.items()])


def peaks_during(call, pids):
    """Return the most memory that each of some processes, and each of their children, held during a call."""
    peaks = Counter()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(call)
        while not wait([running], timeout=0.05).done:
            for parent in map(psutil.Process, pids):
                for process in [parent, *parent.children()]:
                    with suppress(psutil.NoSuchProcess, OSError):
                        peaks[process.pid] = max(peaks[process.pid], peak_bytes(process))
        running.result()
    return peaks


def peak_bytes(process):
    """Linux keeps a high-water mark, which also has the peaks between two samples."""
    status = Path(f"/proc/{process.pid}/status").read_text() if psutil.LINUX else ""
    mark = re.search(r"VmHWM:\s*(\d+)", status)
    return int(mark[1]) * 1024 if mark else process.memory_info().rss


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("stars", [4, 3.3])
def test_someone_who_rates_everything_alike_gets_finite_answers(client, model, stars):
    user = f"flat-{stars}"
    put(client, "hotels", {user: dict.fromkeys(["f1", "f2", "f3"], stars), "f": {"f1": 5, "f2": 1, "f4": 4}})
    (entry,) = client.recommend("hotels", [user], model=model, shortlist_item_ids=["f4"]).recommendations
    assert math.isfinite(entry.score)
    assert 1 <= entry.predicted_ratings[user] <= 5
    assert not client.find_companions(user).companions


def test_a_prediction_past_the_scale_is_shown_within_it(client):
    keen = {"k1": 5, "k2": 5, "k3": 5, "k4": 5, "k5": 4}
    put(client, "hotels", {"keen": keen, "neighbour": {"k1": 4, "k5": 1, "k6": 5, "k7": 2}})
    (entry,) = client.recommend("hotels", ["keen"], model="paper", shortlist_item_ids=["k6"]).recommendations
    assert (entry.score, entry.predicted_ratings["keen"]) == (pytest.approx(6.8), 5)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("strategy", ["influence", "average"])
def test_a_place_that_all_neighbours_rated_1_ranks_below_one_that_they_rated_5(client, model, strategy):
    shared = {"n-x": 5, "n-y": 2}
    put(
        client,
        "hotels",
        {"n-me": shared} | {f"n{n}": shared | {"n-awful": 1, "n-great": 5} for n in range(4)},
    )
    answer = client.recommend(
        "hotels", ["n-me"], model=model, strategy=strategy, shortlist_item_ids=["n-awful", "n-great"]
    )
    assert [entry.item_id for entry in answer.recommendations] == ["n-great", "n-awful"]


def test_a_foreign_a_random_and_an_empty_domain_leave_the_default_model_as_good(start_cluster):
    rng = random.Random(0)
    users = [f"u{n}" for n in range(600)]

    def taste(domain, who):
        return {u: {f"{domain}{int(u[1:]) % 6}-{n}": 5 for n in rng.sample(range(15), 6)} for u in who}

    def hits():
        client.refresh()
        answers = client.batch_recommend([query("eat", [u], brief=True) for u in users[400:]]).responses
        lists = zip(users[400:], (answer.recommendations for answer in answers), strict=True)
        return sum(e.item_id.startswith(f"eat{int(u[1:]) % 6}") for u, found in lists for e in found) / 2000

    with Client(start_cluster(["eat", "stay", "foreign", "random", "empty"]).address) as client:
        put(client, "eat", taste("eat", users[:500]))
        put(client, "stay", taste("stay", users))
        before = hits()
        put(client, "foreign", taste("foreign", [f"x{n}" for n in range(100)]))
        put(
            client,
            "random",
            {u: {f"r{n}": rng.randint(1, 5) for n in rng.sample(range(60), 8)} for u in users},
        )
        assert hits() >= 0.98 * before > 0.8
        table = {c.source: c for c in client.list_correlations().correlations if c.target == "eat"}
        assert all(math.isfinite(c.correlation) for c in table.values())
        assert table["foreign"].weight == table["empty"].weight == 0


def test_a_refresh_of_100_000_users_who_share_one_item_stays_small(start_cluster):
    rng, cluster = random.Random(0), start_cluster(["eat"])
    with Client(cluster.address) as client:
        batches = [
            RatingColumns(
                user_ids=[f"u{n}" for n in range(start, start + 10_000) for _ in range(3)],
                item_ids=[i for _ in range(10_000) for i in ("all", *map(str, rng.sample(range(2000), 2)))],
                ratings=[rng.randint(1, 5) for _ in range(30_000)],
            )
            for start in range(0, 100_000, 10_000)
        ]
        assert sum(reply.counts.stored for reply in client.import_ratings("eat", batches)) == 300_000
        peaks = peaks_during(
            client.refresh, [cluster.processes[name][0].pid for name in ("eat", "aggregator")]
        )
        assert client.get_status().refresh.generation == 1
        assert len(client.recommend("eat", ["u1", "u2"]).recommendations) == 10
    assert len(peaks) == 4  # the two services, and a worker of each
    assert max(peaks.values()) < 600 * 2**20


@pytest.mark.timeout(1800)  # Trainers give way to the tests that run beside this one.
def test_memory_levels_off_over_twenty_refreshes_and_50_000_groups(start_cluster):
    rng, users = random.Random(0), [f"u{n}" for n in range(1500)]
    cluster = start_cluster(["eat"], env={"CDGRS_HISTORY_ANSWERS": "1000", "CDGRS_CACHE_MB": "4"})
    processes = [psutil.Process(cluster.processes[name][0].pid) for name in ("eat", "aggregator", "gateway")]
    sizes = []
    with Client(cluster.address) as client, redis.from_url(cluster.redis_url) as store:
        put(client, "eat", {u: {f"i{n}": rng.randint(1, 5) for n in rng.sample(range(50), 5)} for u in users})
        for _ in range(20):
            client.refresh()
            for batch in range(5):
                groups = [
                    query("eat", rng.sample(users, 2), brief=batch > 0, page_size=3) for _ in range(500)
                ]
                client.batch_recommend(groups)
            sizes.append([store.info()["used_memory"], *(process.memory_info().rss for process in processes)])
    for earlier, last in zip(sizes[7], sizes[-1], strict=True):
        assert last < 1.1 * earlier + 2**20
