import json

import pytest
from google.protobuf import json_format

from cdgrs import limits
from cdgrs.v1.recommendation_service_pb2 import RecommendResponse
from tests.gateway.town import PEOPLE, fetch

RECOMMEND = "/cdgrs.v1.RecommendationService/Recommend"
QUERY = {"domain": "hotels", "member_ids": PEOPLE[20:22], "pageSize": 3}


def lines(response):
    return [json.loads(line) for line in response.data.splitlines()]


def test_json_gives_the_answer_of_grpc(town, api):
    answer = json_format.Parse(fetch(town.http_address, RECOMMEND, QUERY).data, RecommendResponse())
    assert len(answer.recommendations) == 3
    assert answer.recommendations == api.recommend("hotels", PEOPLE[20:22], page_size=3).recommendations


@pytest.mark.parametrize(
    ("path", "body", "status", "named"),
    [
        (RECOMMEND, {**QUERY, "constraints": {"anyTag": ["bar"]}}, 400, "anyTag"),
        (RECOMMEND, {**QUERY, "strategy": "best"}, 400, "strategy"),
        (RECOMMEND, {**QUERY, "domain": "bars"}, 404, "domain"),
        (RECOMMEND, b"{", 400, "request"),
        (RECOMMEND, b" " * (limits.MESSAGE_BYTES + 1), 400, "limit"),
        ("/cdgrs.v1.RatingService/ImportRatings", b"x" * (limits.MESSAGE_BYTES + 1), 400, "limit"),
        ("/cdgrs.v1.DomainService/Rank", {}, 404, "path"),
        ("/../settings.py", None, 404, "path"),
    ],
    ids=range(8),
)
def test_an_error_is_json_with_a_fitting_status(town, path, body, status, named):
    response = fetch(town.http_address, path, body)
    assert response.status == status
    assert named in json.loads(response.data)["message"]


def test_streams_are_json_lines_and_end_with_their_error(town, new):
    batches = [
        {"domain": "shops", "columns": {"userIds": [new("a")], "itemIds": [new("x")], "ratings": [rating]}}
        for rating in (7, 8, 99)
    ]
    body = "\n".join(map(json.dumps, batches)).encode()
    first, second, last = lines(fetch(town.http_address, "/cdgrs.v1.RatingService/ImportRatings", body))
    assert (first["counts"]["stored"], second["counts"]["replaced"]) == (1, 1)
    assert last["error"]["code"] == "invalid_argument"
    exported = lines(fetch(town.http_address, "/cdgrs.v1.RatingService/ExportRatings", {"domain": "shops"}))
    assert any(new("a") in part["columns"]["userIds"] for part in exported)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Content-Type": "text/plain"}, 400),
        ({"Content-Type": "application/x-www-form-urlencoded"}, 400),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
        ({"Host": "[::1]"}, 200),
    ],
)
def test_a_keyless_gateway_takes_no_call_from_another_site(town, api, new, headers, status):
    body = {"profiles": [{"userId": new("a")}]}
    response = fetch(town.http_address, "/cdgrs.v1.ProfileService/PutProfiles", body, headers)
    assert response.status == status
    assert not response.getheader("Access-Control-Allow-Origin")
    assert len(api.list_profiles(search=new("a")).profiles) == (status == 200)


def test_the_page_is_served_under_a_strict_policy(town):
    page = fetch(town.http_address, "/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    assert page.getheader("Content-Security-Policy").startswith("default-src 'self';")
