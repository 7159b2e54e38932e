"""Export, erasure, backup and outages, on a cluster that these tests may stop parts of."""

import asyncio
import signal
from contextlib import contextmanager

import pytest

from cdgrs.client import Client, DomainPreferences, Profile
from cdgrs.runtime.settings import ServiceSettings
from cdgrs.storage.journal import NOW, Change, Journal
from cdgrs.storage.store import Store
from cdgrs_gateway.people.directory import COMPACTION, KINDS
from tests.gateway.town import PEOPLE, ids, metric, populate, ratings, refused
from tests.waiting import eventually


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster()


@pytest.fixture(scope="module")
def admin(own):
    with Client(own.address) as client:
        populate(client)
        yield client


def is_whole(client):
    return not client.get_status().unreachable and not client.recommend("restaurants", "x").unreachable


@pytest.fixture
def down(own, admin):
    @contextmanager
    def keep_down(service):
        own.processes[service][0].stop(signal.SIGKILL)
        try:
            yield
        finally:
            own.processes[service][0].start()
            eventually(lambda: is_whole(admin))

    return keep_down


def leave_traces(client, user, friend):
    client.put_profiles([Profile(user_id=user, name=f"name of {user}")])
    client.put_group(f"with-{friend}", [user, friend])
    client.put_group(f"only-{user}", [user])
    for domain in ("restaurants", "hotels"):
        client.put_ratings(
            domain, [(user, item, value) for who, item, value in ratings(domain) if who == PEOPLE[0]]
        )
    client.visit("hotels", [user, friend], "place-1")
    answer = client.recommend("restaurants", [user, friend])
    client.send_feedback(answer.answer_id, ids(answer)[0], "good")


def files_with(cluster, text):
    def holds(path):
        try:
            return text.encode() in path.read_bytes()
        except (FileNotFoundError, IsADirectoryError):
            return False

    return [path.name for path in cluster.data_dir.rglob("*") if holds(path)]


def test_an_export_has_everything_about_a_user_and_names_nobody_else(admin):
    leave_traces(admin, "exported", "companion")
    export = admin.export_user("exported")
    assert export.profile.name == "name of exported"
    assert [(len(each.ratings), each.domain) for each in export.domains] == [
        (15, "restaurants"),
        (15, "hotels"),
    ]
    assert (len(export.groups), len(export.answers), len(export.feedback)) == (2, 1, 1)
    assert '"companion"' not in str(export)


def test_an_erased_user_is_in_no_reply_and_no_file(own, admin):
    leave_traces(admin, "erase-me", "stays")
    admin.refresh()
    assert files_with(own, "erase-me")
    assert admin.erase_user("erase-me").pending == []
    assert files_with(own, "erase-me") == []
    assert admin.recommend("restaurants", "erase-me").unknown_member_ids == ["erase-me"]
    assert admin.get_group("with-stays").group.member_ids == ["stays"]
    assert [each.member_ids for each in admin.list_answers("stays").answers] == [["stays"]]
    replies = [
        admin.list_groups(),
        admin.list_profiles(),
        admin.list_influential_users(page_size=1000),
        admin.find_companions(PEOPLE[0], page_size=1000),
        *admin.export_ratings("hotels"),
        *admin.export_visits("hotels"),
    ]
    assert "erase-me" not in str(replies)


def test_an_erasure_outlives_a_domains_outage_and_the_gateways_crash(own, admin, down):
    leave_traces(admin, "erase-later", "remains")
    with down("hotels"):
        assert admin.erase_user("erase-later").pending == ["hotels"]
        assert admin.get_status().pending_erasures == 1
        assert not admin.list_ratings("restaurants", "erase-later").ratings
        own.processes["gateway"][0].stop(signal.SIGKILL)
        own.processes["gateway"][0].start()
    eventually(lambda: admin.get_status().pending_erasures == 0)
    assert not admin.list_ratings("hotels", "erase-later").ratings
    assert files_with(own, "erase-later") == []


@pytest.mark.parametrize("service", ["hotels", "aggregator", "redis"])
def test_an_answer_names_what_it_had_to_do_without(own, admin, down, service):
    admin.put_profiles([Profile(user_id=PEOPLE[5], domains={"restaurants": DomainPreferences(budget=20)})])
    assert not admin.recommend("restaurants", PEOPLE[5]).unreachable
    with down(service):
        eventually(lambda: admin.get_status().unreachable == [service])
        answer = admin.recommend("restaurants", PEOPLE[5])
        assert (answer.unreachable, answer.stale) == ([service], service == "redis")
        assert bool(answer.answer_id) == (service != "redis")
        assert ids(answer) and all(each.item.price <= 20 for each in answer.recommendations)
        assert admin.predict("restaurants", PEOPLE[5], "place-1").unreachable == [service]
        with refused("UNAVAILABLE", f"(?i){service}"):
            admin.export_user(PEOPLE[5])
    assert not admin.recommend("restaurants", PEOPLE[5]).unreachable
    assert metric(own.processes["gateway"][0], f'cdgrs_degraded_answers_total{{missing="{service}"}}') >= 2


def test_a_frozen_aggregator_costs_only_the_members_context(own, admin):
    aggregator = own.processes["aggregator"][0]
    aggregator.send(signal.SIGSTOP)
    try:
        for person in ("unseen", *PEOPLE[:5]):
            answer = admin.recommend("restaurants", person)
            assert ids(answer) and answer.unreachable == ["aggregator"]
    finally:
        aggregator.send(signal.SIGCONT)
    eventually(lambda: is_whole(admin))


def test_a_compaction_that_a_crash_left_behind_is_finished(own, admin):
    async def leave_behind():
        store = Store(ServiceSettings(redis_url=own.redis_url), "gateway")
        await Journal(store, KINDS).write([Change(COMPACTION, "left", ["gateway", "hotels"], [NOW] * 2)])
        await store.redis.aclose()

    admin.put_profiles([Profile(user_id="half-erased")])
    admin.delete_profile("half-erased")
    assert files_with(own, "half-erased")
    asyncio.run(leave_behind())
    eventually(lambda: admin.get_status().pending_erasures == 0)
    assert files_with(own, "half-erased") == []


def test_a_restored_backup_gives_the_same_data_and_answers(admin, start_cluster):
    def contents(client):
        exports = [list(client.export_ratings(domain)) for domain in ("restaurants", "hotels")]
        return [exports, client.export_user("kept"), client.list_items("hotels"), client.list_groups()]

    leave_traces(admin, "kept", "friend")
    admin.refresh()  # A restore ends with one, so reputations compare only after it.
    parts, before = [reply.part for reply in admin.backup()], contents(admin)
    with refused("FAILED_PRECONDITION", "restore into an empty cluster"):
        admin.restore(parts)
    with Client(start_cluster().address) as empty:
        for damaged in ([], parts[1:], parts[:-1], parts[:2] + parts[3:]):
            with refused("INVALID_ARGUMENT", "^part: "):
                empty.restore(damaged)
        assert empty.recommend("restaurants", "kept").unknown_member_ids
        empty.restore(parts)
        assert contents(empty) == before
        assert ids(empty.recommend("restaurants", "kept")) == ids(admin.recommend("restaurants", "kept"))
