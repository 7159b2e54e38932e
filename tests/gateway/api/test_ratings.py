import math

from cdgrs.client import Item, Rating, RatingColumns
from tests.gateway.town import ids, refused

ODD_IDS = ["007", "7", "7.0", "1e3", "NA", "null", "a/b", "Café & Co", " ", "=1+1", "é" * 128]


def rated(api, user):
    return {each.item_id: each.rating for each in api.list_ratings("shops", user).ratings}


def test_ids_are_kept_exactly(api, new):
    api.put_items("shops", [Item(item_id=each) for each in ODD_IDS])
    api.put_ratings("shops", [(new("a"), each, n % 11) for n, each in enumerate(ODD_IDS)])
    assert rated(api, new("a")) == {each: n % 11 for n, each in enumerate(ODD_IDS)}
    first = api.recommend("shops", ODD_IDS, shortlist_item_ids=ODD_IDS, page_size=6)
    second = api.recommend("shops", ODD_IDS, shortlist_item_ids=ODD_IDS, page_token=first.next_page_token)
    assert sorted(ids(first) + ids(second)) == sorted(ODD_IDS)
    assert [member.user_id for member in first.members] == sorted(ODD_IDS)


def test_a_separator_in_an_id_joins_nothing(api, new):
    api.put_ratings("shops", [(new("a:b"), "c", 0), (new("a"), "b:c", 2.5)])
    assert (rated(api, new("a:b")), rated(api, new("a"))) == ({"c": 0}, {"b:c": 2.5})


def test_the_newest_rating_wins_and_else_the_last(api, new):
    columns = RatingColumns(
        user_ids=[new("a")] * 4, item_ids="xxyy", ratings=[5, 2, 2, 5], timestamp_micros=[9, 1, 0, 0]
    )
    assert len(list(api.import_ratings("shops", [columns, columns]))) == 2
    assert rated(api, new("a")) == {"x": 5, "y": 5}


def test_a_bad_row_is_named_and_nothing_is_stored(api, new):
    for bad in (11, -1, math.nan, math.inf, None):
        rows = [Rating(user_id=new("a"), item_id=str(n), rating=bad if n == 2 else 3) for n in range(5)]
        with refused("INVALID_ARGUMENT", r"^ratings\[2\]\.rating: "):
            api.put_ratings("shops", rows)
    assert rated(api, new("a")) == {}


def test_an_import_keeps_the_batches_before_a_bad_one(api, new):
    batches = [
        RatingColumns(user_ids=[new("a")] * 2, item_ids=items, ratings=[1, 2]) for items in ("xy", ["z", ""])
    ]
    replies = api.import_ratings("shops", batches)
    assert next(replies).counts.stored == 2
    with refused("INVALID_ARGUMENT", r"^columns\.item_ids\[1\]: "):
        next(replies)
    assert rated(api, new("a")) == {"x": 1, "y": 2}


def test_an_item_that_is_rated_but_not_in_the_catalogue_is_recommended(api, new):
    api.rate("shops", new("a"), new("unlisted"), 9)
    assert ids(api.recommend("shops", new("b"), shortlist_item_ids=new("unlisted"))) == [new("unlisted")]
