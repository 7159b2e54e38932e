import math
import re

import pytest

from cdgrs import limits
from cdgrs.client import DomainPreferences, Item, Position, Profile, Rating, RatingColumns, Visit, query
from tests.gateway.town import refused

R = "restaurants"
CROWD = [str(n) for n in range(limits.GROUP_MEMBERS + 1)]
FUTURE = {"seconds": 2**33}


def imported(api, **columns):
    return list(
        api.import_ratings(
            R, [RatingColumns(**{"user_ids": "a", "item_ids": "b", "ratings": [3], **columns})]
        )
    )


INVALID = [
    ("domain", lambda api: api.recommend("", "a")),
    ("member_ids", lambda api: api.recommend(R, [])),
    ("member_ids", lambda api: api.recommend(R, CROWD)),
    ("member_ids", lambda api: api.recommend(R, "a", group_id="g")),
    ("member_ids[1]", lambda api: api.recommend(R, ["a", "b\n"])),
    ("member_ids[0]", lambda api: api.recommend(R, "é" * 129)),
    ("page_size", lambda api: api.recommend(R, "a", page_size=-1)),
    ("page_size", lambda api: api.list_items(R, page_size=limits.PAGE_SIZE + 1)),
    ("page_token", lambda api: api.list_profiles(page_token="é")),
    ("member_weights", lambda api: api.recommend(R, "a", member_weights={"b": 1})),
    ("member_weights", lambda api: api.recommend(R, "a", member_weights={"a": 0})),
    ('member_weights["a"]', lambda api: api.recommend(R, "a", member_weights={"a": math.nan})),
    ("constraints.near", lambda api: api.recommend(R, "a", within_km=1)),
    ("constraints.near.latitude", lambda api: api.recommend(R, "a", near=(91, 0))),
    ("constraints.min_price", lambda api: api.recommend(R, "a", min_price=2, max_price=1)),
    ("constraints.near_all[1].latitude", lambda api: api.recommend(R, "a", near_all=[(0, 0), (91, 0)])),
    ("constraints.near_all", lambda api: api.recommend(R, "a", near_all=[(0, 0)] * 101)),
    ("constraints.open_at", lambda api: api.recommend(R, "a", open_minutes=60)),
    ("constraints.open_minutes", lambda api: api.recommend(R, "a", open_at="Fri 20:00", open_minutes=1441)),
    ("constraints.open_at", lambda api: api.recommend(R, "a", open_at="tonight")),
    ("constraints.no_tags[0]", lambda api: api.recommend(R, "a", no_tags=" ")),
    ("requests[3].member_ids[0]", lambda api: api.batch_recommend([query(R, "a")] * 3 + [query(R, "")])),
    ("requests[0].page_token", lambda api: api.batch_recommend([query(R, "a", page_token="x")])),
    ("requests", lambda api: api.batch_recommend([query(R, "a")] * (limits.BATCH_QUERIES + 1))),
    ("requests", lambda api: api.batch_recommend([query(R, "a", page_size=1000)] * 51)),
    ("item_ids", lambda api: api.predict(R, ["a", "b"], ["c"])),
    (
        "ratings[0].timestamp",
        lambda api: api.put_ratings(R, [Rating(user_id="a", item_id="b", rating=3, timestamp=FUTURE)]),
    ),
    ("ratings", lambda api: api.put_ratings(R, [("a", "b", 3)] * (limits.BATCH_ROWS + 1))),
    ("columns.ratings", lambda api: imported(api, ratings=[])),
    ("columns.ratings[0]", lambda api: imported(api, ratings=[math.nan])),
    ("columns.timestamp_micros[0]", lambda api: imported(api, timestamp_micros=[-1])),
    ("visits[0].member_ids", lambda api: api.put_visits(R, [Visit(item_id="b")])),
    ("items[0].hours", lambda api: api.put_items(R, [Item(item_id="a", hours="9 to 5")])),
    ("items[0].time_zone", lambda api: api.put_items(R, [Item(item_id="a", time_zone="../etc")])),
    ("items[0].price", lambda api: api.put_items(R, [Item(item_id="a", price=math.inf)])),
    ("request", lambda api: api.put_items(R, [Item(item_id="a", description="x" * 50_000)] * 100)),
    (
        "profiles[0].home.longitude",
        lambda api: api.put_profiles([Profile(user_id="a", home=Position(longitude=181))]),
    ),
    (
        "profiles[0].domains[hotels].budget",
        lambda api: api.put_profiles(
            [Profile(user_id="a", domains={"hotels": DomainPreferences(budget=-1)})]
        ),
    ),
    ("group.member_ids", lambda api: api.put_group("g", [])),
    ("user_id or group_id", lambda api: api.list_answers()),
    ("threshold", lambda api: api.form_groups("a", threshold=2)),
    ("user_id", lambda api: api.erase_user("")),
]
NOT_FOUND = [
    ("domain", lambda api: api.recommend("bars", "a")),
    ("domain", lambda api: api.find_companions("a", domain="bars")),
    ("domain", lambda api: list(api.export_ratings("bars"))),
    ("group_id", lambda api: api.recommend(R, group_id="no such group")),
    ("visits[0].group_id", lambda api: api.put_visits(R, [Visit(item_id="b", group_id="no such group")])),
    ("profiles[0].domains", lambda api: api.put_profiles([Profile(user_id="a", domains={"bars": {}})])),
    ("item_id", lambda api: api.get_item(R, "no such item")),
    ("answer_id", lambda api: api.send_feedback("0" * 28, "a", "good")),
]


@pytest.mark.parametrize(
    ("code", "field", "call"),
    [("INVALID_ARGUMENT", *case) for case in INVALID] + [("NOT_FOUND", *case) for case in NOT_FOUND],
)
def test_a_refusal_names_the_field(api, code, field, call):
    with refused(code, f"^{re.escape(field)}: "):
        call(api)


def test_a_long_id_is_quoted_and_shortened(api):
    with refused("INVALID_ARGUMENT", r'^user_id: "x{40}\.\.\." is longer than 256 bytes$'):
        api.get_profile("x" * 100_000)
