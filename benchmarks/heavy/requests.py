"""The requests, in the order in which they run: later ones read what earlier ones wrote.

Each is built before it is timed, and goes through the plain stubs, so that the client splits nothing.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from http.client import HTTPConnection
from typing import Any, NamedTuple

from benchmarks.heavy.stage import LONG, LONG_MEMBERS, PLAIN, USERS, long_id, longest_item, longest_tags
from cdgrs import limits
from cdgrs.client import Client, Item, Position, Profile, Rating, RatingColumns, Visit, query
from cdgrs.client.arguments import enum_names
from cdgrs.v1.admin_service_pb2 import ExportUserRequest
from cdgrs.v1.ranking_pb2 import Model, Strategy
from cdgrs.v1.rating_service_pb2 import ListRatingsRequest, PutRatingsRequest, PutVisitsRequest
from cdgrs.v1.recommendation_service_pb2 import BatchRecommendRequest

_MEMBERS, _PAGE, _ROWS = limits.GROUP_MEMBERS, limits.PAGE_SIZE, limits.BATCH_ROWS
_LONG_ROWS = limits.MESSAGE_BYTES // (2 * limits.ID_BYTES + 20)
_LONG_ITEMS_A_WRITE = 55
_FRIDAY_MORNING = datetime(2027, 1, 8, 9, tzinfo=UTC)


class Case(NamedTuple):
    name: str
    send: Callable[[], Any]  # returns the reply, or an iterator of them


def cases(client: Client, http_address: str) -> Iterator[Case]:
    for kind in (_rankings, _people, _long_writes, _long_reads, _many_rows, _plans, _whole_data):
        yield from kind(client)
    yield from _over_http(http_address)


def _group(n: int) -> list[str]:
    return USERS[n * _MEMBERS % len(USERS) :][:_MEMBERS]


def _batch(client: Client, queries: Any) -> Callable[[], Any]:
    return partial(client.stubs.recommendation.BatchRecommend, BatchRecommendRequest(requests=queries))


def _over_http(address: str) -> Iterator[Case]:
    def post(method: str, body: bytes) -> None:
        with closing(HTTPConnection(address)) as connection:
            connection.request("POST", f"/cdgrs.v1.{method}", body, {"Content-Type": "application/json"})
            if b'"code"' in (reply := connection.getresponse().read())[:10]:
                raise RuntimeError(reply.decode())

    asked = {"domain": PLAIN, "memberIds": _group(40), "pageSize": _PAGE}
    yield Case("HTTP Recommend", partial(post, "RecommendationService/Recommend", json.dumps(asked).encode()))
    rows = [{"userId": USERS[n % 1_000], "itemId": f"item-{n % 997}", "rating": 3} for n in range(_ROWS)]
    body = json.dumps({"domain": LONG, "ratings": rows}).encode()
    yield Case("HTTP PutRatings", partial(post, "RatingService/PutRatings", body))


def _rankings(client: Client) -> Iterator[Case]:
    ask = partial(client.recommend, PLAIN, page_size=_PAGE)
    for n, strategy in enumerate(enum_names(Strategy)):
        yield Case(f"Recommend {strategy}", partial(ask, _group(n), strategy=strategy))
    for n, model in enumerate(enum_names(Model), 20):
        yield Case(f"Recommend {model}", partial(ask, _group(n), model=model, visited="keep"))
    excluded = [long_id(n) for n in range(limits.LISTED_ITEMS)]
    yield Case("Recommend, long ids", partial(ask, LONG_MEMBERS, excluded_item_ids=excluded))
    many = range(limits.BATCH_QUERIES)
    yield Case("BatchRecommend, groups", _batch(client, (query(PLAIN, _group(n % 3)) for n in many)))
    yield Case(
        "BatchRecommend, groups, saved", _batch(client, [query(PLAIN, _group(0), page_size=1)] * len(many))
    )
    yield Case(
        "BatchRecommend, brief",
        _batch(client, (query(PLAIN, USERS[n], page_size=_PAGE, brief=True) for n in many)),
    )
    users, items = [USERS[n % len(USERS)] for n in range(_ROWS)], [f"item-{n % 997}" for n in range(_ROWS)]
    for model in enum_names(Model):
        yield Case(f"Predict {model}", partial(client.predict, PLAIN, users, items, model=model))
    yield Case("Predict, one user", partial(client.predict, PLAIN, USERS[:1] * _ROWS, items, model="paper"))


def _people(client: Client) -> Iterator[Case]:
    named = [*USERS, *map(long_id, range(limits.LISTED_ITEMS - len(USERS)))]
    yield Case("FormGroups", partial(client.form_groups, USERS[: limits.USERS_TO_GROUP], threshold=0))
    yield Case("FindCompanions", partial(client.find_companions, USERS[0], page_size=_PAGE))
    yield Case("ListInfluentialUsers", partial(client.list_influential_users, user_ids=named))
    yield Case("GetReputation", partial(client.get_reputation, USERS[0], named))
    answer = client.recommend(PLAIN, LONG_MEMBERS)
    item_id = answer.recommendations[0].item_id
    yield Case("SendFeedback", partial(client.send_feedback, answer.answer_id, item_id, "good"))
    needy = [
        Profile(user_id=u, liked_tags=longest_tags(u), required_tags=longest_tags(u)) for u in _group(30)
    ]
    yield Case("PutProfiles, long", partial(client.put_profiles, needy))
    yield Case("Recommend, long profiles", partial(client.recommend, PLAIN, _group(30)))
    yield Case("ListProfiles", partial(client.list_profiles, page_size=_PAGE))
    yield Case("PutGroup", partial(client.put_group, "long", LONG_MEMBERS))
    yield Case("ListGroups", partial(client.list_groups, user_id=LONG_MEMBERS[0], page_size=_PAGE))


def _long_writes(client: Client) -> Iterator[Case]:
    items = [longest_item(n) for n in range(_LONG_ITEMS_A_WRITE)]
    yield Case("PutItems, long", partial(client.put_items, LONG, items))
    ratings = [Rating(user_id=LONG_MEMBERS[0], item_id=long_id(n), rating=3) for n in range(_LONG_ROWS)]
    yield Case("PutRatings, long", partial(client.put_ratings, LONG, ratings))
    for n_visits in (_ROWS // _MEMBERS, 5_000):
        visits = [Visit(group_id="long", item_id=long_id(n), visit_id=long_id(n)) for n in range(n_visits)]
        request = PutVisitsRequest(domain=LONG, visits=visits)
        yield Case(f"PutVisits, {n_visits} × {_MEMBERS}", partial(client.stubs.rating.PutVisits, request))


def _long_reads(client: Client) -> Iterator[Case]:
    for start in range(0, _PAGE, _LONG_ITEMS_A_WRITE):
        texts = range(start, start + _LONG_ITEMS_A_WRITE)
        client.put_items(
            LONG, [Item(item_id=long_id(n), description="-" * limits.TEXT_CHARACTERS) for n in texts]
        )
    whole = query(LONG, LONG_MEMBERS, page_size=_PAGE, visited="keep")
    yield Case("Recommend, long items", partial(client.stubs.recommendation.Recommend, whole))
    yield Case("BatchRecommend, long items", _batch(client, [query(LONG, USERS[0], page_size=_PAGE)] * 50))
    yield Case("ListItems", partial(client.list_items, LONG, page_size=_PAGE))
    yield Case("ListSimilarItems", partial(client.list_similar_items, LONG, long_id(0), page_size=_PAGE))
    yield Case("ListTopics", partial(client.list_topics, LONG))
    yield Case("GetTopicMix", partial(client.get_topic_mix, LONG, user_id=LONG_MEMBERS[0]))
    short_items = [long_id(n) for n in range(2 * _PAGE, 3 * _PAGE)]
    for _ in range(100):
        client.recommend(LONG, USERS[1], page_size=_PAGE, shortlist_item_ids=short_items)
    yield Case("ListAnswers", partial(client.list_answers, USERS[1], page_size=_PAGE))
    yield Case("ExportUser", partial(client.stubs.admin.ExportUser, ExportUserRequest(user_id=USERS[1])))
    request = ListRatingsRequest(domain=LONG, user_id=LONG_MEMBERS[0])
    yield Case("ListRatings", partial(client.stubs.rating.ListRatings, request))


def _many_rows(client: Client) -> Iterator[Case]:
    for name, users in (("one user", ["busy"] * _ROWS), ("new users", [f"new-{n}" for n in range(_ROWS)])):
        rows = [Rating(user_id=user, item_id=f"item-{n}", rating=3) for n, user in enumerate(users)]
        request = PutRatingsRequest(domain=PLAIN, ratings=rows)
        yield Case(f"PutRatings, {name}", partial(client.stubs.rating.PutRatings, request))
    users = [USERS[n % 4_000] for n in range(_ROWS)]
    columns = RatingColumns(
        user_ids=users, item_ids=[f"item-{n % 997}" for n in range(_ROWS)], ratings=[3] * _ROWS
    )
    yield Case("ImportRatings", partial(client.import_ratings, PLAIN, [columns]))
    visits = [Visit(member_ids=[f"guest-{n}"], item_id="item-0") for n in range(_ROWS)]
    yield Case("PutVisits, new users", partial(client.put_visits, PLAIN, visits))
    items = [
        Item(
            item_id=f"new-{n}",
            name=f"w{n % 2000:03x}",
            position=Position(latitude=n / 1000, longitude=9),
            hours=f"Mo-Fr 09:{n % 60:02}-17:{n // 60 % 60:02}",
        )
        for n in range(_ROWS)
    ]
    yield Case("PutItems, many", partial(client.put_items, PLAIN, items))
    yield Case("Recommend, open_at", partial(client.recommend, PLAIN, USERS[0], open_at="Friday 12:00"))
    tagged = [
        Item(item_id=f"tagged-{n}", tags=[f"{n:x}-{tag:x}" for tag in range(limits.TAGS)])
        for n in range(limits.BATCH_TAGS // limits.TAGS)
    ]
    yield Case("PutItems, many tags", partial(client.put_items, PLAIN, tagged))
    renamed = [Item(item_id=item.item_id, name=f"{item.name} w001") for item in items[: limits.UPDATED_ROWS]]
    yield Case("PutItems, update", partial(client.put_items, PLAIN, renamed, update_fields="name"))
    for n, strategy in enumerate(("least_misery", "ep_fuzzda"), 41):
        ask = partial(client.recommend, PLAIN, _group(n), strategy=strategy, page_size=_PAGE)
        yield Case(f"Recommend {strategy}, grown", ask)
    profiles = [Profile(user_id=f"new-{n}", name="N", liked_tags=["a", "b"]) for n in range(_ROWS)]
    yield Case("PutProfiles, many", partial(client.put_profiles, profiles))
    yield Case("ListProfiles, search", partial(client.list_profiles, search="nobody"))


def _plans(client: Client) -> Iterator[Case]:
    """The places are those of "PutItems, many". They are 111 m apart, so no day has shorter legs."""
    plan = partial(client.plan, start_time=_FRIDAY_MORNING, stops=[(PLAIN, 20)] * limits.STOPS)
    origins = [(25 + n / 10_000, 9) for n in range(_MEMBERS)]
    yield Case("Plan, anywhere", partial(plan, _group(43)))
    yield Case("Plan, from 100 points", partial(plan, _group(44), start_points=origins, max_leg_km=1_000))
    yield Case("Plan, none for 100", partial(plan, _group(45), max_leg_km=0.1))
    yield Case("Plan, none for 5", partial(plan, _group(46)[:5], max_leg_km=0.1))


def _whole_data(client: Client) -> Iterator[Case]:
    yield Case("ExportRatings", partial(client.export_ratings, LONG))
    yield Case("ExportVisits", partial(client.export_visits, LONG))
    yield Case("Backup", client.backup)
    yield Case("EraseUser", partial(client.erase_user, USERS[0]))
