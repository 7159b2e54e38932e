"""A frame gives what the same rows give as messages."""

from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import uuid4

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cdgrs import limits
from cdgrs.client import AsyncClient, CdgrsError, Item, Profile, Rating, Visit, query
from cdgrs.client.frame_rows import messages
from cdgrs.v1.recommendation_service_pb2 import RecommendRequest

NOON = datetime(2024, 1, 31, 12, tzinfo=UTC)
LIBRARIES = {
    "pandas": pd.DataFrame,
    "pandas with NA": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "polars": pl.DataFrame,
    "lazy polars": pl.LazyFrame,
}


@pytest.fixture(params=LIBRARIES)
def frame(request):
    return lambda **columns: LIBRARIES[request.param](columns)


@pytest.fixture
def new():
    prefix = uuid4().hex[:8]
    return lambda name: f"{prefix}-{name}"


def test_missing_cells_leave_their_fields_unset(frame):
    items = frame(
        item_id=[7, 8],
        name=["Dosa Hut", None],
        tags=[["vegan", None, "bar"], None],
        latitude=[28.6, None],
        longitude=[77.2, float("nan")],
        price=[0.0, float("nan")],
        hidden=[False, None],
        rating_count=[12, None],
        rating_scale_low=[0, None],
        rating_scale_high=[10, None],
    )
    whole = Item(
        item_id="7",
        name="Dosa Hut",
        tags=["vegan", "bar"],
        position={"latitude": 28.6, "longitude": 77.2},
        price=0,
        hidden=False,
        rating_count=12,
        rating_scale={"low": 0, "high": 10},
    )
    assert messages(items, Item) == [whole, Item(item_id="8")]


@pytest.mark.parametrize(
    "moment",
    [
        NOON,
        NOON.replace(tzinfo=None),
        NOON.astimezone(timezone(timedelta(hours=9))),
        "2024-01-31T13:00+01:00",
        *(int(NOON.timestamp()) * 1000**power for power in range(4)),
    ],
    ids=str,
)
def test_a_time_is_read_in_any_form(frame, moment):
    stamped, unstamped = messages(frame(item_id=["x", "y"], timestamp=[moment, None]), Visit)
    assert stamped.timestamp.ToDatetime(UTC) == NOON
    assert not unstamped.HasField("timestamp")


def test_a_profile_takes_dicts_and_a_column_for_each_domain(frame):
    profiles = frame(
        user_id=["a", "b"],
        birth_year=[1990, None],
        home=[{"latitude": 1.0, "longitude": 2.0}, None],
        attributes=[{"plan": "gold"}, {"plan": None}],
        liked_tags=["vegan|tea, hot", "bar; pub"],
        **{"hotels.budget": [90, None]},
    )
    assert messages(profiles, Profile) == [
        Profile(
            user_id="a",
            birth_year=1990,
            home={"latitude": 1, "longitude": 2},
            attributes={"plan": "gold"},
            liked_tags=["vegan", "tea, hot"],
            domains={"hotels": {"budget": 90}},
        ),
        Profile(user_id="b", liked_tags=["bar", "pub"]),
    ]


def test_a_row_of_queries_has_the_arguments_of_recommend(frame):
    queries = frame(
        domain=["hotels"], member_ids=[[1, 2]], near=[[1.0, 2.0]], strategy=["least_misery"], open_at=[NOON]
    )
    assert messages(queries, RecommendRequest) == [
        query("hotels", ["1", "2"], near=(1, 2), strategy="least_misery", open_at=NOON)
    ]


def test_pandas_gives_its_index_arrays_and_other_types():
    visits = pd.DataFrame(
        {
            "item_id": pd.Categorical(["x"]),
            "member_ids": [np.array([1, 2**60])],
            "timestamp": [date(2024, 1, 31)],
            "visit_id": [Decimal(5)],
        }
    )
    (visit,) = messages(visits.set_index("item_id"), Visit)
    assert (visit.item_id, visit.member_ids, visit.visit_id) == ("x", ["1", str(2**60)], "5")
    assert visit.timestamp.ToDatetime() == datetime(2024, 1, 31)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.integers(0, 999_999), min_size=1))
def test_prices_in_float32_are_the_prices_that_were_typed(cents):
    prices = [cent / 100 for cent in cents]
    columns = {"item_id": range(len(prices)), "price": np.array(prices, np.float32)}
    for library in (pd, pl):
        assert [item.price for item in messages(library.DataFrame(columns), Item)] == prices


@pytest.mark.parametrize(
    ("kind", "columns", "error"),
    [
        (Rating, {"user_id": [1], "item": [1]}, "column item_id: is missing; the frame has user_id, item"),
        (Item, {"item_id": [1, None]}, "column item_id, row 1: is missing"),
        (Item, {"item_id": [1.0, 2.5]}, "column item_id, row 1: 2.5 is no exact id"),
        (Item, {"item_id": [2.0**60, 0.5]}, "column item_id, row 0: .* is no exact id"),
        (Item, {"item_id": [1, 2], "price": ["3", "cheap"]}, "column price, row 1: must be a number"),
        (Item, {"item_id": [1], "latitude": [1.0]}, "column longitude, row 0: is missing, though"),
        (Item, {"item_id": [1], "hidden": ["maybe"]}, "column hidden, row 0: must be true or false"),
        (Item, {"item_id": [1], "rating_count": [1.5]}, "column rating_count, row 0: must be a whole"),
        (Item, {"item_id": [1, 2], "domain": ["hotels", "shops"]}, "column domain, row 1: is 'shops'"),
        (Visit, {"item_id": [1], "timestamp": [20240131]}, "column timestamp, row 0: must be a time"),
        (Visit, {"item_id": [1], "member_ids": [["a", None]]}, "column member_ids, row 0: entry 1"),
    ],
)
def test_a_bad_cell_is_named_by_column_and_row(frame, kind, columns, error):
    with pytest.raises(CdgrsError, match=error):
        messages(frame(**columns), kind, "hotels")


def test_columns_that_are_not_read_are_named(frame):
    with pytest.warns(UserWarning, match="columns lat, lon"):
        messages(frame(item_id=[1], lat=[1.0], lon=[2.0]), Item)


def test_every_method_that_takes_rows_takes_a_frame(client, frame, new):
    ann, bob, inn = new("ann"), new("bob"), new("inn")
    client.put_items("hotels", frame(item_id=[inn], price=[80]))
    client.put_items("hotels", frame(item_id=[inn], name=["Inn"]), update_fields="name")
    client.put_profiles(frame(user_id=[ann], name=["Ann"]))
    client.put_trust(frame(truster_id=[ann], trustee_id=[bob], weight=[0.5]), mutual=True)
    client.put_ratings("hotels", frame(user_id=[ann], item_id=[inn], rating=[4], timestamp=[NOON]))
    list(client.import_ratings("hotels", frame(user_id=[bob], item_id=[inn], rating=[2], timestamp=[NOON])))
    client.put_visits("hotels", frame(member_ids=[[ann, bob]], item_id=[inn]))

    item = client.get_item("hotels", inn).item
    assert (item.name, item.price, client.get_profile(ann).profile.name) == ("Inn", 80, "Ann")
    assert [(edge.trustee_id, edge.weight) for edge in client.list_trust(bob).edges] == [(ann, 0.5)]
    for user, stars in ((ann, 4), (bob, 2)):
        history = client.list_ratings("hotels", user)
        assert [(row.rating, row.timestamp.ToDatetime(UTC)) for row in history.ratings] == [(stars, NOON)]
        assert len(history.visits) == 1
    assert len(client.predict("hotels", frame(user_id=[ann, bob], item_id=[inn, inn])).predictions) == 2
    assert len(client.batch_recommend(frame(domain=["hotels"], member_ids=[[ann, bob]])).responses) == 1
    client.delete_ratings("hotels", frame(user_id=[ann], item_id=[inn]))
    assert [len(client.list_ratings("hotels", user).ratings) for user in (ann, bob)] == [0, 1]


def test_a_long_frame_goes_in_several_calls_and_a_refusal_names_its_row(client, new, monkeypatch):
    monkeypatch.setattr(limits, "UPDATED_ROWS", 2)
    items = pl.DataFrame({"item_id": [new(n) for n in range(5)], "latitude": range(5), "longitude": 1})
    assert client.put_items("hotels", items, update_fields="position").counts.stored == 5
    with pytest.raises(CdgrsError, match=r"column latitude, row 3: .*the first 2 rows are stored"):
        client.put_items("hotels", items.with_columns(pl.col("latitude") * 40), update_fields="position")


@pytest.mark.parametrize("wrong", [99, None], ids=["by the gateway", "by the client"])
async def test_an_import_of_several_frames_names_the_row_that_is_refused(cluster, client, new, wrong):
    frames = [
        pd.DataFrame({"user_id": new("ann"), "item_id": [new(n), new(n + 1)], "rating": [3, last]})
        for n, last in ((0, 4), (2, wrong))
    ]
    with pytest.raises(CdgrsError, match="column rating, row 3: "):
        list(client.import_ratings("hotels", frames))
    async with AsyncClient(cluster.address) as awaited:
        with pytest.raises(CdgrsError, match="column rating, row 3: "):
            _ = [reply async for reply in awaited.import_ratings("hotels", frames)]
        with pytest.raises(CdgrsError, match="column rating, row 1: "):
            await awaited.put_ratings("hotels", frames[1])
    assert len(client.list_ratings("hotels", new("ann")).ratings) == 2
