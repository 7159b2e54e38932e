import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import redis

from cdgrs import limits
from cdgrs.client import Client, Position, Profile, Visit
from tests.gateway.town import ids, places, refused
from tests.waiting import eventually

EARLY, LATE = (datetime(year, 1, 1, tzinfo=UTC) for year in (2020, 2021))
DOMAINS = ("restaurants", "hotels")


@pytest.fixture(scope="module")
def own(start_module_cluster):
    return start_module_cluster(DOMAINS)


@pytest.fixture(scope="module")
def client(own):
    with Client(own.address) as client:
        for domain in DOMAINS:
            client.put_items(domain, places())
        yield client


def give_everything(client, user, friend):
    client.put_profiles([Profile(user_id=user, required_tags=["vegan"], home=Position(latitude=-17))])
    client.put_trust([(user, friend)], mutual=True)
    client.put_group(f"group of {friend}", [user, friend])
    for domain in DOMAINS:
        client.rate(domain, user, "place-1", 5)
        client.visit(domain, [user, friend], "place-2")
    answer = client.recommend("restaurants", group_id=f"group of {friend}")
    client.send_feedback(answer.answer_id, ids(answer)[0], "bad", user_id=user)


def stored(client, user):
    """Return a user's export, without their id and what a refresh inferred."""
    export = client.export_user(user)
    for inferred in ("reputation", "areas"):
        export.ClearField(inferred)
    return str(export).replace(user, "USER")


def is_in_redis(cluster, text):
    with redis.from_url(cluster.redis_url) as server:
        read = {b"hash": server.hgetall, b"string": server.get}
        return any(text in str(read.get(server.type(key), str)(key)) for key in server.scan_iter())


def test_a_new_account_gets_all_that_the_guest_had_and_its_erasure_removes_it(own, client, new):
    guest, account, friend = new("guest"), new("account"), new("friend")
    give_everything(client, guest, friend)
    client.refresh()
    before, listed = stored(client, guest), ids(client.recommend("restaurants", [guest], model="popular"))
    assert ids(client.recommend("restaurants", [account], model="popular")) != listed
    assert client.export_user(guest).areas and is_in_redis(own, guest)

    moved = client.merge_user(guest, account)
    assert ids(client.recommend("restaurants", [account], model="popular", brief=True)) == listed
    assert (moved.history.stored, moved.trust.stored, moved.verdicts.stored) == (4, 2, 1)
    assert (moved.groups, moved.answers, moved.profile.user_id) == (1, 2, account)
    assert stored(client, guest) == stored(client, new("nobody")) and not client.export_user(guest).areas
    assert not client.look_up_users(guest).users[0].known and not is_in_redis(own, guest)
    after = client.export_user(account)
    assert len(after.answers) == 3
    assert without_answers(stored(client, account)) == without_answers(before)

    assert not any(str(part) for _, part in client.merge_user(guest, account).ListFields())
    assert client.export_user(account) == after
    assert not client.erase_user(account).pending
    assert not is_in_redis(own, account)


def without_answers(export):
    return [part for part in export.split("\n}\n") if not part.startswith("answers")]


def test_the_newer_rating_edge_and_verdict_win_and_nobody_trusts_themselves(client, new):
    guest, account, friend = new("guest"), new("account"), new("friend")
    for item, older, newer in (("place-1", guest, account), ("place-2", account, guest)):
        client.rate("hotels", newer, item, 5, timestamp=LATE)
        client.rate("hotels", older, item, 1, timestamp=EARLY)
    client.put_trust([(guest, friend, 0.1), (friend, account, 0.1), (guest, account), (account, guest)])
    client.put_trust([(account, friend, 0.5), (friend, guest, 0.5)])
    answer = client.recommend("restaurants", [guest, account])
    for item, older, newer in zip(ids(answer), (guest, account), (account, guest), strict=False):
        client.send_feedback(answer.answer_id, item, "good", user_id=older)
        client.send_feedback(answer.answer_id, item, "bad", user_id=newer)

    moved = client.merge_user(guest, account)
    assert all(
        (each.replaced, each.outdated) == (1, 1) for each in (moved.history, moved.trust, moved.verdicts)
    )
    ratings = client.list_ratings("hotels", account).ratings
    assert [(each.rating, each.timestamp.ToDatetime(UTC)) for each in ratings] == [(5, LATE)] * 2
    for incoming in (False, True):
        assert [edge.weight for edge in client.list_trust(account, incoming=incoming).edges] == [0.5]
    assert [each.member_ids for each in client.list_answers(account).answers] == [[account]]
    assert not set(ids(answer)[:2]) & set(ids(client.recommend("restaurants", [account])))


def test_joint_visits_stay_joint_and_a_lone_one_is_the_accounts_own(client, new):
    guest, account, friend, item = new("guest"), new("account"), new("friend"), new("inn")
    client.visit("hotels", [guest, account, friend], item, timestamp=EARLY)
    client.visit("hotels", [guest, friend], item)
    client.visit("hotels", [guest], item, timestamp=LATE)
    client.merge_user(guest, account)

    def parties():
        visits = (visit for part in client.export_visits("hotels") for visit in part.visits)
        return [visit.member_ids for visit in visits if visit.item_id == item]

    assert parties() == [[account, friend], [account], [account, friend]]
    client.delete_visit("hotels", Visit(member_ids=[account], item_id=item, timestamp=LATE))
    assert parties() == [[account, friend]] * 2


def test_profiles_whose_needs_do_not_fit_in_one_are_left_as_they_are(client, new):
    users = [new("guest"), new("account")]
    client.put_profiles(
        Profile(user_id=user, required_tags=[f"{user}{n}" for n in range(limits.TAGS)]) for user in users
    )
    client.rate("hotels", users[0], "place-1", 4)
    before = [stored(client, user) for user in users]
    with refused("FAILED_PRECONDITION", "do not fit in one .required_tags"):
        client.merge_user(*users)
    assert [stored(client, user) for user in users] == before


def test_with_a_domain_down_nothing_is_moved(own, client, new):
    guest, account = new("guest"), new("account")
    give_everything(client, guest, new("friend"))
    before, (hotels,) = stored(client, guest), own.processes["hotels"]
    hotels.stop()
    try:
        with refused("UNAVAILABLE", "no answer from hotels. The merge is unfinished"):
            client.merge_user(guest, account)
    finally:
        hotels.start()
    eventually(lambda: not client.get_status().unreachable)
    assert stored(client, guest) == before and not client.look_up_users(account).users[0].known


def test_a_merge_that_a_domains_crash_cuts_short_loses_nothing_and_a_repeat_ends_it(start_cluster, redis_url):
    """Hotels get a Redis of their own, which holds their write back until they have been killed."""
    cluster = start_cluster(DOMAINS, env={"CDGRS_AUTO_REFRESH": "false"})
    (hotels,) = cluster.processes["hotels"]
    hotels.stop()
    hotels.env = {**hotels.env, "CDGRS_REDIS_URL": redis_url}
    hotels.start()
    with Client(cluster.address) as client, redis.from_url(redis_url) as server, ThreadPoolExecutor() as pool:
        eventually(lambda: not client.get_status().unreachable)
        client.put_items("restaurants", places())
        give_everything(client, "a-guest", "friend")
        before = stored(client, "a-guest")
        server.client_pause(600_000, all=False)
        merge = pool.submit(client.merge_user, "a-guest", "an-account")
        eventually(lambda: merge.done() or client.list_ratings("restaurants", "an-account").ratings)
        hotels.stop(signal.SIGKILL)
        with refused("UNAVAILABLE", "unfinished and nothing is lost"):
            merge.result()
        server.client_unpause()
        hotels.start()
        eventually(lambda: not client.get_status().unreachable)
        users = client.look_up_users(["a-guest", "an-account"]).users
        assert [user.domains for user in users] == [["hotels"], ["restaurants"]]
        assert all(client.get_profile(user.user_id).profile.required_tags == ["vegan"] for user in users)

        client.merge_user("a-guest", "an-account")
        assert stored(client, "an-account") == before and not client.look_up_users("a-guest").users[0].known


def test_a_merge_that_fails_midway_keeps_hard_needs_and_a_repeat_ends_it(own, client, new):
    guest, account = new("guest"), new("account")
    give_everything(client, guest, new("friend"))
    client.put_trust((guest, f"other-{n}") for n in range(limits.TRUSTEES - 1))
    client.put_trust([(account, "one too many")])
    before = stored(client, guest)
    with refused("FAILED_PRECONDITION", "20001 trustees.*unfinished and nothing is lost"):
        client.merge_user(guest, account)
    assert [user.domains for user in client.look_up_users([guest, account]).users] == [[], list(DOMAINS)]
    assert all(client.get_profile(user).profile.required_tags == ["vegan"] for user in (guest, account))

    client.delete_trust(account, "one too many")
    client.merge_user(guest, account)
    assert stored(client, account) == before and not client.look_up_users(guest).users[0].known


@pytest.mark.parametrize(
    ("pair", "field"),
    [(("a", "a"), "into"), (("", "a"), "from"), (("a", ""), "into"), (("a\n", "b"), "from")],
)
def test_bad_ids_are_refused_by_field(client, pair, field):
    with refused("INVALID_ARGUMENT", f"^{field}_user_id:"):
        client.merge_user(*pair)
