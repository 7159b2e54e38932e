"""Writes that must neither lose what is stored nor be lost themselves."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from cdgrs.client import CdgrsError, Item, Position, Profile, Rating, Visit
from cdgrs.v1.item_service_pb2 import PutItemsRequest
from cdgrs.v1.rating_service_pb2 import DeleteVisitRequest, PutVisitsRequest
from tests.gateway.town import ids

H = "hotels"


def from_now(**delta):
    return datetime.now(UTC) + timedelta(**delta)


def test_an_update_sets_the_named_fields_of_an_item_and_a_put_replaces_it(client, new):
    item_id, other = new("inn"), new("other")
    whole = Item(item_id=item_id, name="Inn", tags=["quiet"], price=9, hours="24/7", hidden=True)
    client.put_items(H, [whole])
    rows = [Item(item_id=item_id, name="unread", price=0, hidden=False), Item(item_id=other, price=3)]
    counts = client.put_items(H, rows, update_fields=["price", "hours"]).counts
    assert (counts.stored, counts.replaced, counts.outdated) == (1, 1, 0)
    assert client.get_item(H, item_id).item == Item(
        item_id=item_id, name="Inn", tags=["quiet"], price=0, hidden=True
    )
    assert client.get_item(H, other).item == rows[1]
    client.put_items(H, [Item(item_id=item_id, price=1)])
    assert client.get_item(H, item_id).item == Item(item_id=item_id, price=1, hidden=True)


def test_an_update_by_http_reaches_into_one_domain_of_a_profile(cluster, client, new):
    user = new("asha")
    kept = {"user_id": user, "required_tags": ["vegan"], "attributes": {"a": "b"}}
    wants = {H: {"budget": 80, "required_tags": ["lift"]}, "restaurants": {"budget": 9}}
    client.put_profiles([Profile(**kept, birth_year=1990, home=Position(latitude=1), domains=wants)])
    body = {
        "profiles": [{"userId": user, "name": "unread", "domains": {H: {"budget": 50}}}],
        "updateFields": ["domains.hotels.budget", "domains.restaurants.budget", "birth_year", "home"],
    }
    url = f"http://{cluster.http_address}/cdgrs.v1.ProfileService/PutProfiles"
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as response:
        assert json.load(response)["counts"]["replaced"] == 1
    expected = Profile(**kept, domains={H: {"budget": 50, "required_tags": ["lift"]}})
    assert client.get_profile(user).profile == expected


def test_an_update_of_an_unknown_field_is_refused(client):
    with pytest.raises(CdgrsError, match=r'^update_fields\[1\]: "cost" is not one of .*price'):
        client.put_items(H, [Item(item_id="a")], update_fields=["name", "cost"])
    with pytest.raises(CdgrsError, match=r"^update_fields\[0\]"):
        client.put_profiles([Profile(user_id="a")], update_fields="domains.nowhere.budget")


def test_updates_of_different_fields_at_the_same_time_all_take_effect(client, new):
    values = {"name": "n", "gender": "g", "companion": "c", "locality": "l", "liked_tags": ["t"]}
    users = [new(n) for n in range(20)]

    def update(name):
        client.put_profiles([Profile(user_id=u, **{name: values[name]}) for u in users], update_fields=name)

    with ThreadPoolExecutor(len(values)) as pool:
        list(pool.map(update, values))
    assert [client.get_profile(u).profile for u in users] == [Profile(user_id=u, **values) for u in users]


def test_an_update_that_is_sent_again_is_applied_once(client, new):
    item = Item(item_id=new("inn"), price=1)
    request = PutItemsRequest(domain=H, items=[item], update_fields=["price"], request_id=new("request"))
    first = client.stubs.item.PutItems(request)
    later = Item(item_id=item.item_id, name="Inn", price=2)
    client.put_items(H, [later])
    assert client.stubs.item.PutItems(request) == first
    assert client.get_item(H, item.item_id).item == later


@pytest.mark.parametrize("later", [None, {"seconds": -1}, {"hours": 2}])
def test_a_rating_stamped_ahead_holds_off_no_later_one(client, new, later):
    user, item = new("asha"), new("inn")
    client.rate(H, user, item, 1, timestamp=from_now(hours=5))
    assert client.rate(H, user, item, 2, timestamp=from_now(hours=-1)).counts.outdated == 1
    assert client.rate(H, user, item, 5, timestamp=later and from_now(**later)).counts.replaced == 1
    assert [row.rating for row in client.list_ratings(H, user).ratings] == [5]


def test_within_one_write_the_latest_stamp_wins_though_it_is_ahead(client, new):
    rows = [(new("asha"), 5), (new("ben"), 1), (new("asha"), 3)]
    client.put_ratings(
        H, [Rating(user_id=u, item_id=new("inn"), rating=n, timestamp=from_now(hours=n)) for u, n in rows]
    )
    assert [row.rating for row in client.list_ratings(H, new("asha")).ratings] == [5]


def test_going_again_is_another_visit_and_sending_again_is_not(client, new):
    user, item = new("asha"), new("inn")
    client.visit(H, user, item)
    client.visit(H, user, item)
    visit = Visit(member_ids=[user], item_id=item)
    for _ in range(2):
        client.stubs.rating.PutVisits(PutVisitsRequest(domain=H, visits=[visit], request_id=new("put")))
    listed = client.list_ratings(H, user).visits
    assert len(listed) == 3
    client.delete_visit(H, listed[0])
    assert client.list_ratings(H, user).visits[:] == listed[1:]


def test_visits_without_a_time_can_be_deleted_as_they_were_sent(client, new):
    user, item = new("asha"), new("inn")
    visit = Visit(member_ids=[user], item_id=item)
    client.put_visits(H, [visit])
    client.visit(H, user, item, visit_id="named")
    request = DeleteVisitRequest(domain=H, visit=visit, request_id=new("delete"))
    client.stubs.rating.DeleteVisit(request)
    assert [each.visit_id for each in client.list_ratings(H, user).visits] == ["named"]
    client.put_visits(H, [visit])
    client.stubs.rating.DeleteVisit(request)
    assert len(client.list_ratings(H, user).visits) == 2


@pytest.mark.parametrize(
    ("tag", "typed", "same"),
    [
        ("Café", "cafe", True),
        ("cafe", "CAFE\u0301", True),
        ("Phở", "pho", True),
        ("Smørrebrød", "smorrebrod", True),
        ("İSKENDER", "iskender", True),
        ("Καφές", "καφες", True),
        ("Ёлка", "елка", True),
        ("حَلَال", "حلال", True),
        ("כָּשֵׁר", "כשר", True),
        ("ﾊﾟﾝ", "パン", True),
        ("Crème brûlée", "creme brulée", True),
        ("Bò", "bơ", False),
        ("Dừa", "dưa", False),
        ("パン", "ハン", False),
        ("फूल", "फल", False),
        ("ข้าว", "ขาว", False),
        ("йод", "иод", False),
    ],
)
def test_tags_match_without_accents_but_not_without_marks_that_make_letters(client, new, tag, typed, same):
    item = new("inn")
    client.put_items(H, [Item(item_id=item, tags=[tag])])
    for condition, passes in (("all_tags", same), ("no_tags", not same)):
        answer = client.recommend(H, new("asha"), shortlist_item_ids=item, **{condition: typed})
        assert ids(answer) == [item] * passes
