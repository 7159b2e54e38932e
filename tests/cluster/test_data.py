"""Erasure, backup and restore, through a whole cluster."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from cdgrs.client import Client
from cdgrs.v1.profile_service_pb2 import Profile
from cdgrs_cli.city import FRIENDS, GROUP_ID, generate_city, load_city
from tests.waiting import eventually

DOMAINS = ("restaurants", "hotels")


def cdgrs(cluster, *arguments):
    command = [Path(sys.executable).with_name("cdgrs"), *arguments]
    env = {**os.environ, "CDGRS_ADDRESS": cluster.address}
    return subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    return start_module_cluster(DOMAINS, scales={"hotels": "0:10"}, env={"CDGRS_LOG_LEVEL": "DEBUG"})


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        load_city(client, generate_city(10_000), DOMAINS)
        client.refresh()
        yield client


def leave_traces(client, user):
    """Give a user something in every store."""
    for domain in DOMAINS:
        liked = client.list_ratings(domain, FRIENDS[0]).ratings
        client.put_ratings(domain, [(user, "own", 3), *((user, r.item_id, r.rating) for r in liked)])
    client.visit("hotels", [user, FRIENDS[0]], "inn")
    client.put_profiles([Profile(user_id=user)])
    client.put_group("trip", [user, FRIENDS[0]])
    client.refresh()
    answer = client.recommend("restaurants", group_id="trip")
    client.send_feedback(answer.answer_id, answer.recommendations[0].item_id, "good")


def everything(client):
    """Return what the API tells of the stored data."""
    replies = [client.list_profiles(page_size=1000), client.list_groups(), client.export_user(FRIENDS[0])]
    for domain in DOMAINS:
        replies += [*client.export_ratings(domain), *client.export_visits(domain)]
        replies.append(client.list_items(domain, page_size=1000))
    return [*replies, client.list_influential_users(page_size=1000)]


def files_with(cluster, user):
    return [f.name for f in cluster.data_dir.rglob("*") if f.is_file() and user.encode() in f.read_bytes()]


def test_an_erased_id_is_in_no_reply_and_no_file(cluster, client):
    leave_traces(client, "erase-me")
    assert "erase-me" in str(everything(client))
    assert files_with(cluster, "erase-me")
    assert client.erase_user("erase-me").pending == []
    assert "erase-me" not in str(everything(client))
    assert not any(b"erase-me" in reply.part.chunk for reply in client.backup())
    assert files_with(cluster, "erase-me") == []


def test_an_erasure_completes_when_a_domain_returns(cluster, client):
    leave_traces(client, "erase-later")
    cluster.processes["hotels"][0].stop(signal.SIGKILL)
    assert client.erase_user("erase-later").pending == ["hotels"]
    cluster.processes["gateway"][0].stop(signal.SIGKILL)
    for name in ("hotels", "gateway"):
        cluster.processes[name][0].start()
    eventually(lambda: client.get_status().pending_erasures == 0)
    eventually(lambda: "erase-later" not in str(everything(client)))
    eventually(lambda: files_with(cluster, "erase-later") == [])


def test_a_restored_backup_exports_the_same_data(cluster, client, start_cluster, tmp_path):
    leave_traces(client, "keep-me")
    client.refresh()  # A restore ends with one, so reputations compare only after it.
    file, cut = tmp_path / "backup", tmp_path / "cut"
    assert cdgrs(cluster, "backup", file).returncode == 0
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    cut.write_bytes(file.read_bytes()[:-4])

    fresh = start_cluster(DOMAINS)
    with Client(fresh.address) as restored:
        refusal = cdgrs(fresh, "restore", cut)
        assert refusal.returncode == 1
        assert "damaged" in refusal.stderr
        assert [domain.items for domain in restored.get_status().domains] == [0, 0]

        assert cdgrs(fresh, "restore", file).returncode == 0
        assert everything(restored) == everything(client)
        assert {d.name: d.max_rating for d in restored.get_status().domains}["hotels"] == 10
        answers = [each.recommend("restaurants", group_id=GROUP_ID) for each in (client, restored)]
        assert [r.item_id for r in answers[0].recommendations] == [
            r.item_id for r in answers[1].recommendations
        ]

        restored.rate("hotels", "keep-me", "own", 9)
        assert "empty cluster" in cdgrs(fresh, "restore", file).stderr
        assert 9 in [rating.rating for rating in restored.list_ratings("hotels", "keep-me").ratings]
