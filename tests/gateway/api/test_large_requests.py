"""Whatever the limits allow, a reply fits a stock client, and nothing is lost to make it fit."""

import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

import grpc
import pytest
import redis

from cdgrs import limits
from cdgrs.client import AsyncClient, Client, Item, Profile, Visit, query
from cdgrs.client.stubs import Stubs
from cdgrs.v1.admin_service_pb2 import ExportUserRequest
from cdgrs.v1.item_service_pb2 import PutItemsRequest
from cdgrs.v1.rating_service_pb2 import ListRatingsRequest, PutRatingsRequest, PutVisitsRequest, Rating
from cdgrs.v1.recommendation_service_pb2 import BatchRecommendRequest, ListAnswersRequest
from tests.gateway.town import ids, refused
from tests.waiting import eventually

LONG, WIDE, BULK = "long", "wide", "bulk"


def long_id(name):
    return f"{name}-".ljust(limits.ID_BYTES, "x")


MEMBERS = [long_id(f"member-{n}") for n in range(limits.GROUP_MEMBERS)]
LONG_ITEMS = [f"long-{n}" for n in range(100)]
WIDE_ITEMS = [long_id(n) for n in range(limits.PAGE_SIZE)]


@pytest.fixture(scope="module")
def cluster(start_module_cluster):
    """Items with the longest descriptions, items with the longest ids, and a domain to write to."""
    cluster = start_module_cluster([LONG, WIDE, BULK])
    with Client(cluster.address) as client:
        for half in (LONG_ITEMS[::2], LONG_ITEMS[1::2]):
            client.put_items(LONG, [Item(item_id=i, description="-" * limits.TEXT_CHARACTERS) for i in half])
        client.put_items(WIDE, [Item(item_id=item_id) for item_id in WIDE_ITEMS])
    return cluster


@pytest.fixture(scope="module")
def client(cluster):
    with Client(cluster.address) as client:
        yield client


@pytest.fixture(scope="module")
def stock(cluster):
    """Stubs on a channel with gRPC's own limit of 4 MiB."""
    with grpc.insecure_channel(cluster.address, [("grpc.enable_http_proxy", 0)]) as channel:
        yield Stubs(channel)


def pages(send, request):
    found = [send(request)]
    while found[-1].next_page_token:
        request.page_token = found[-1].next_page_token
        found.append(send(request))
    assert len(found) > 1
    return found


@pytest.mark.parametrize(("domain", "members"), [(LONG, ["a"]), (WIDE, MEMBERS)])
def test_a_list_that_does_not_fit_goes_on_in_the_next_page(client, stock, domain, members):
    whole = ids(client.recommend(domain, members, page_size=limits.PAGE_SIZE, brief=True))
    found = pages(stock.recommendation.Recommend, query(domain, members, page_size=limits.PAGE_SIZE))
    assert [item_id for page in found for item_id in ids(page)] == whole
    assert sorted(whole) == sorted(LONG_ITEMS if domain == LONG else WIDE_ITEMS)


@pytest.mark.parametrize("brief", [False, True])
def test_a_batch_whose_answers_do_not_fit_is_refused_and_saves_nothing(client, brief):
    asked = query(WIDE, "refused", page_size=limits.PAGE_SIZE, brief=brief)
    with refused("INVALID_ARGUMENT", "^requests: .* 4 MiB"):
        client.stubs.recommendation.BatchRecommend(BatchRecommendRequest(requests=[asked] * 20))
    assert not client.list_answers("refused").answers


async def test_both_clients_split_such_a_batch(cluster, client):
    queries = [query(LONG, f"split-{n}", page_size=40 + n) for n in range(5)]
    async with AsyncClient(cluster.address) as awaited:
        replies = [client.batch_recommend(queries), await awaited.batch_recommend(queries)]
    for reply in replies:
        assert [len(answer.recommendations) for answer in reply.responses] == [40, 41, 42, 43, 44]


def test_a_long_history_is_listed_and_exported_whole_in_pages(client, stock):
    user, rated = long_id("busy"), sorted(map(long_id, range(7_000)))
    client.put_ratings(BULK, [(user, item_id, 4) for item_id in rated])
    client.put_visits(BULK, [Visit(member_ids=[user], item_id=item_id) for item_id in rated[::3]])
    client.put_profiles([Profile(user_id=user, name="Busy")])
    client.put_group("busy", [user])
    answers = [client.recommend(WIDE, user, page_size=limits.PAGE_SIZE).answer_id for _ in range(18)][::-1]
    client.send_feedback(answers[0], WIDE_ITEMS[0], "good")

    listed = pages(stock.rating.ListRatings, ListRatingsRequest(domain=BULK, user_id=user))
    assert [each.item_id for page in listed for each in page.ratings] == rated
    assert [each.item_id for page in listed for each in page.visits] == rated[::3]
    listed = pages(stock.recommendation.ListAnswers, ListAnswersRequest(user_id=user))
    assert [each.answer_id for page in listed for each in page.answers] == answers

    pages(stock.admin.ExportUser, ExportUserRequest(user_id=user))
    export = client.export_user(user)
    assert (export.profile.name, len(export.groups), len(export.feedback)) == ("Busy", 1, 1)
    assert [each.answer_id for each in export.answers] == answers
    assert list(export.domains) == [client.list_ratings(domain, user) for domain in (LONG, WIDE, BULK)]
    assert len(export.domains[-1].ratings) == len(rated)


def test_similar_items_that_do_not_fit_are_refused_with_the_number_that_does(client):
    client.put_ratings(
        LONG, [(f"u{u}", i, 3 + (u + n) % 3) for u in range(5) for n, i in enumerate(LONG_ITEMS)]
    )
    client.refresh()
    with refused("INVALID_ARGUMENT", "^page_size: .* holds 62$"):
        client.list_similar_items(LONG, LONG_ITEMS[0], page_size=100)
    assert len(client.list_similar_items(LONG, LONG_ITEMS[0], page_size=62).items) == 62


def test_too_many_visitors_are_refused_and_the_client_splits_them(client):
    client.put_group("crowd", [f"visitor-{n}" for n in range(limits.GROUP_MEMBERS)])
    visits = [
        Visit(group_id="crowd", item_id=str(n)) for n in range(limits.BATCH_ROWS // limits.GROUP_MEMBERS + 1)
    ]
    with refused("INVALID_ARGUMENT", "^visits: .* 50000 members"):
        client.stubs.rating.PutVisits(PutVisitsRequest(domain=BULK, visits=visits))
    assert not client.list_ratings(BULK, "visitor-0").visits
    assert client.put_visits(BULK, visits).counts.stored == len(visits) * limits.GROUP_MEMBERS


def test_a_write_that_is_stored_in_parts_is_checked_whole_and_applied_once(client):
    rows = [Rating(user_id=f"part-{n}", item_id="inn", rating=3) for n in range(6_000)]
    with refused("INVALID_ARGUMENT", r"^ratings\[6000\]"):
        client.put_ratings(BULK, [*rows, ("part-0", "inn", 99)])
    assert not client.list_ratings(BULK, "part-0").ratings
    request = PutRatingsRequest(domain=BULK, ratings=rows, request_id="in-parts")
    assert client.stubs.rating.PutRatings(request).counts.stored == len(rows)
    client.rate(BULK, "part-5999", "inn", 5)
    assert client.stubs.rating.PutRatings(request).counts.stored == len(rows)
    assert [client.list_ratings(BULK, f"part-{n}").ratings[0].rating for n in (0, 3_000, 5_999)] == [3, 3, 5]


def test_the_newest_of_one_users_rows_wins_also_from_an_earlier_part(client):
    ahead = Rating(
        user_id="prolific", item_id="inn", rating=5, timestamp=datetime.now(UTC) + timedelta(hours=10)
    )
    others = [Rating(user_id="prolific", item_id=f"prolific-{n}", rating=3) for n in range(17_000)]
    client.put_ratings(BULK, [ahead, *others, Rating(user_id="prolific", item_id="inn", rating=1)])
    stored = {each.item_id: each.rating for each in client.list_ratings(BULK, "prolific").ratings}
    assert (len(stored), stored["inn"]) == (len(others) + 1, 5)


def test_a_visit_whose_members_fall_in_different_parts_stays_one_visit(cluster, client):
    parties = [sorted(f"guest-{n}-{m}" for m in range(limits.GROUP_MEMBERS)) for n in range(100)]
    visits = [Visit(member_ids=party, item_id="banquet") for party in parties]
    request = PutVisitsRequest(domain=WIDE, visits=visits, request_id="across-a-crash")
    domain = cluster.processes[WIDE][0]
    with redis.from_url(cluster.redis_url) as server, ThreadPoolExecutor() as pool:
        guests = partial(server.scard, f"cdgrs:domain:{WIDE}:index:user")
        before, sending = guests(), pool.submit(client.stubs.rating.PutVisits, request)
        while guests() == before and not sending.done():
            pass
        domain.stop(signal.SIGKILL)
    domain.start()
    assert eventually(lambda: client.stubs.rating.PutVisits(request)).counts.stored == 10_000
    exported = [visit for part in client.export_visits(WIDE) for visit in part.visits]
    assert sorted(list(each.member_ids) for each in exported if each.item_id == "banquet") == sorted(parties)


def test_too_many_tags_in_all_are_refused_and_the_client_splits_them(client):
    count = limits.BATCH_TAGS // limits.TAGS + 1
    items = [Item(item_id=f"tagged-{n}", tags=["t"] * limits.TAGS) for n in range(count)]
    with refused("INVALID_ARGUMENT", "^items: .* tags in all"):
        client.stubs.item.PutItems(PutItemsRequest(domain=BULK, items=items))
    with refused("INVALID_ARGUMENT", rf"^items\[{count}\]"):
        client.put_items(BULK, [*items, Item(item_id="")])
    assert client.put_items(BULK, iter(items)).counts.stored == count


def test_an_update_of_too_many_rows_is_refused(client):
    with refused("INVALID_ARGUMENT", "^items: 1001 entries"):
        client.put_items(BULK, [Item(item_id="a")] * (limits.UPDATED_ROWS + 1), update_fields="price")
