"""Restores that are interrupted, damaged or aimed at the wrong cluster."""

import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest
import redis

from cdgrs.client import Client, Profile
from cdgrs.errors import CdgrsError
from cdgrs.v1.admin_service_pb2 import BackupPart
from tests.gateway.town import refused
from tests.waiting import eventually

DOMAINS = ("restaurants", "hotels")
UNFINISHED = "restore is running or was interrupted"


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster(DOMAINS, replicas={"gateway": 2})


@pytest.fixture(scope="module")
def backups(own):
    """Two backups, each of one user."""
    made = {}
    with Client(own.processes["gateway"][0].address) as client:
        for user in ("ann", "bob"):
            for domain in DOMAINS:
                client.rate(domain, user, "place", 4)
            client.put_profiles([Profile(user_id=user)])
            made[user] = [reply.part for reply in client.backup()]
            assert not client.erase_user(user).pending
    return made


@pytest.fixture
def server(own):
    with redis.from_url(own.redis_url) as server:
        yield server


@pytest.fixture
def admin(own, backups):
    """The first gateway of an empty cluster."""
    with Client(own.processes["gateway"][0].address) as client:
        eventually(lambda: not client.get_status().unreachable)
        yield client
        for user in {user for listed in users(client) for user in listed}:
            client.erase_user(user)


def users(client):
    rated = {
        domain: [user for part in client.export_ratings(domain) for user in part.columns.user_ids]
        for domain in DOMAINS
    }
    return [*rated.values(), [profile.user_id for profile in client.list_profiles().profiles]]


@contextmanager
def paused_before_the_checksum(client, parts, server):
    """Yield once every chunk is staged. On the way out the upload goes on; the future has its outcome."""
    go_on = threading.Event()

    def upload():
        yield from parts[:-1]
        go_on.wait(60)
        yield parts[-1]

    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(client.restore, upload())
        try:
            eventually(lambda: server.hexists("cdgrs:gateway:local:staged", 0))
            yield outcome
        finally:
            go_on.set()


def interrupt_after_the_first_domain(client, parts, server):
    """Another restore's claim on hotels stops this one there, with restaurants filled."""
    with paused_before_the_checksum(client, parts, server) as outcome:
        server.hset("cdgrs:domain:hotels:local:staged", "load", "another")
    with refused("ABORTED", "another took over"):
        outcome.result()
    assert client.get_status().domains[0].ratings == 1


def test_a_half_filled_cluster_says_so_on_every_gateway_and_takes_any_backup(own, admin, backups, server):
    interrupt_after_the_first_domain(admin, backups["ann"], server)
    with Client(own.processes["gateway"][1].address) as other:
        assert other.get_status().unfinished_restore
        for call in (
            lambda: other.recommend("restaurants", "ann"),
            lambda: other.rate("hotels", "new", "place", 3),
            lambda: other.erase_user("ann"),
            lambda: list(other.backup()),
        ):
            with refused("FAILED_PRECONDITION", UNFINISHED):
                call()
        with refused("INVALID_ARGUMENT", "damaged"):
            admin.restore(backups["bob"][:-1])
        assert admin.get_status().unfinished_restore
        admin.restore(backups["bob"])
        assert users(other) == [["bob"]] * 3
        assert not other.get_status().unfinished_restore
    assert not server.keys("*:local:staged")


def test_a_restore_whose_gateway_died_can_be_run_again(own, admin, backups, server):
    with paused_before_the_checksum(admin, backups["ann"], server) as outcome:
        own.processes["gateway"][0].stop(signal.SIGKILL)
    assert isinstance(outcome.exception(), CdgrsError)
    own.processes["gateway"][0].start()
    assert eventually(admin.get_status).unfinished_restore
    eventually(lambda: admin.restore(backups["ann"]))
    assert users(admin) == [["ann"]] * 3
    with refused("FAILED_PRECONDITION", "restore into an empty cluster"):
        admin.restore(backups["bob"])
    with refused("FAILED_PRECONDITION", "no unfinished restore"):
        admin.abandon_restore()
    assert users(admin) == [["ann"]] * 3


@contextmanager
def paused_in_its_refresh(client, parts, server):
    """Yield once every store is filled. On the way out the refresh goes on, and the restore ends."""
    lease = "cdgrs:aggregator:lease"
    server.set(lease, "another replica", ex=60)
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(client.restore, parts)
        try:
            eventually(lambda: client.get_status().profiles and not server.keys("*:local:staged"))
            yield outcome
        finally:
            server.delete(lease)


def test_a_restore_that_ends_late_does_not_open_the_cluster_under_the_next(admin, backups, server):
    with ExitStack() as second_upload:
        with paused_in_its_refresh(admin, backups["ann"], server) as first:
            second = second_upload.enter_context(paused_before_the_checksum(admin, backups["bob"], server))
        with refused("FAILED_PRECONDITION", UNFINISHED):
            admin.rate("hotels", "would be lost", "place", 3)
        with refused("ABORTED", "another took over"):
            first.result()
    second.result()
    assert users(admin) == [["bob"]] * 3


def test_a_restore_that_was_abandoned_meanwhile_does_not_report_success(admin, backups, server):
    with paused_in_its_refresh(admin, backups["ann"], server) as outcome:
        admin.abandon_restore()
    with refused("ABORTED", "given up"):
        outcome.result()
    assert users(admin) == [[]] * 3


def test_an_upload_that_is_broken_off_leaves_an_interrupted_restore_unfinished(admin, backups, server):
    """gRPC shows a gateway either a cancelled call or a short backup. Neither may open the cluster."""
    interrupt_after_the_first_domain(admin, backups["ann"], server)

    def broken_off():
        yield from backups["ann"][:-1]
        eventually(lambda: server.hexists("cdgrs:gateway:local:staged", 0))
        raise OSError("the disk is gone")

    with pytest.raises((CdgrsError, OSError)):
        admin.restore(broken_off())
    time.sleep(0.5)  # A gateway that took it for a short backup has withdrawn it by now.
    assert admin.get_status().unfinished_restore
    admin.restore(backups["bob"])
    assert users(admin) == [["bob"]] * 3


def test_an_abandoned_restore_leaves_an_empty_cluster_that_takes_writes(admin, backups, server):
    interrupt_after_the_first_domain(admin, backups["ann"], server)
    admin.abandon_restore()
    admin.rate("hotels", "new", "place", 3)
    assert users(admin) == [[], ["new"], []]
    assert not server.keys("*:local:staged") + server.keys("cdgrs:domain:restaurants:user:*")


def test_an_upload_that_ends_after_it_was_abandoned_removes_no_new_write(admin, backups, server):
    interrupt_after_the_first_domain(admin, backups["ann"], server)
    server.delete("cdgrs:gateway:local:staged")
    with paused_before_the_checksum(admin, backups["ann"], server) as outcome:
        admin.abandon_restore()
        admin.rate("restaurants", "new", "place", 3)
    assert isinstance(outcome.exception(), CdgrsError)
    assert users(admin) == [["new"], [], []]


def test_a_restore_can_be_abandoned_in_a_full_redis(admin, backups, server):
    interrupt_after_the_first_domain(admin, backups["ann"], server)
    server.config_set("maxmemory", 1)
    try:
        with refused("RESOURCE_EXHAUSTED", "Redis is full"):
            admin.restore(backups["ann"])
        admin.abandon_restore()
    finally:
        server.config_set("maxmemory", 0)
    assert users(admin) == [[]] * 3


def test_data_that_no_unfinished_restore_loaded_is_never_removed(admin, backups, server):
    admin.rate("hotels", "resident", "place", 3)
    index = "cdgrs:domain:hotels:index:user"
    server.rename(index, "aside")  # As if hotels were put on a Redis with data in the meantime.
    interrupt_after_the_first_domain(admin, backups["ann"], server)
    server.rename("aside", index)
    with refused("FAILED_PRECONDITION", "there is data in hotels"):
        admin.restore(backups["ann"])
    admin.abandon_restore()
    assert users(admin) == [[], ["resident"], []]


def test_a_backup_that_is_damaged_anywhere_changes_nothing(admin, backups, server):
    parts = backups["ann"]
    before = {key: server.dump(key) for key in server.keys("cdgrs:domain:*")}
    for place, part in enumerate(parts):
        changed = BackupPart(service=part.service, chunk=part.chunk[:-1] + bytes([part.chunk[-1] ^ 1]))
        with refused("INVALID_ARGUMENT", "^part: "):
            admin.restore([*parts[:place], changed, *parts[place + 1 :]])
        assert not admin.get_status().unfinished_restore
        assert {key: server.dump(key) for key in server.keys("cdgrs:domain:*")} == before
    assert users(admin) == [[]] * 3
