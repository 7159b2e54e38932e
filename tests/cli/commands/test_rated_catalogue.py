"""A generated catalogue with outside ratings, from its file to a first list."""

import json

import pytest

from cdgrs.client import CdgrsError, Client, Item, RatingScale
from tests.gateway.town import fetch

CATALOGUE = """\
Restaurant ID,Restaurant Name,Cuisines,Aggregate rating,Rating text,Votes,Brand
1,Poor Place,Chinese,2.1,Poor,300,
2,Fresh Start,Chinese,0,Not rated,0,
3,Almost Fresh,Chinese,0,Not rated,3,
4,Lucky Two,Pizza,5,Excellent,2,
5,Biryani Court,Biryani,4.6,Excellent,"1,900",Courts
6,Biryani Hall,Biryani,4.5,Excellent,800,
"""


@pytest.fixture(scope="module")
def own_cluster(start_module_cluster):
    return start_module_cluster(scales={"hotels": "0:10"})


@pytest.fixture(scope="module")
def gateway(own_cluster):
    return own_cluster.address


@pytest.fixture
def imported(cdgrs, saved):
    cdgrs("import", "items", saved(CATALOGUE), "--domain", "restaurants", "--rating-scale", "0:5")


def first(cdgrs, *options):
    return cdgrs("recommend", "restaurants", "asha", "--json", *options).json["recommendations"]


def test_the_first_list_follows_the_catalogues_ratings_before_and_after_a_refresh(cdgrs, imported):
    for _ in range(2):
        entries = first(cdgrs)
        assert [entry["item_id"] for entry in entries] == list("564231")
        assert entries[0]["reasons"][0]["text"] == "Rated 4.6 of 5 by 1,900 people elsewhere"
        cdgrs("refresh")


def test_variety_reaches_the_list_and_has_a_range(cdgrs, imported):
    assert [entry["item_id"] for entry in first(cdgrs, "--variety", 1, "-n", 2)] == ["5", "4"]
    assert "variety: must be from 0 to 1" in cdgrs("recommend", "hotels", "a", "--variety", 2, status=1).err


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_an_export_keeps_ratings_and_their_scale_in_a_domain_with_another(cdgrs, imported, tmp_path, suffix):
    path = tmp_path / f"items{suffix}"
    cdgrs("export", "items", path, "--domain", "restaurants")
    cdgrs("import", "items", path, "--domain", "hotels", "--column", "domain=")
    for item_id in "123456":
        here, there = (cdgrs("items", "show", d, item_id, "--json").json for d in ("restaurants", "hotels"))
        assert here["item"] == there["item"]
    assert "Courts" in cdgrs("items", "show", "hotels", "5").out


def test_a_file_on_another_scale_is_refused_with_its_line_and_the_option(cdgrs, saved):
    path = saved("id,rating\nfine,4\nhigh,8.8\n")
    refusal = cdgrs("import", "items", path, "--domain", "restaurants", status=1).err
    assert "line 3" in refusal and "8.8 is outside the scale 1:5" in refusal and "--rating-scale" in refusal
    cdgrs("items", "show", "restaurants", "fine", status=1)


def test_an_update_sets_a_rating_with_its_scale_and_leaves_the_rest(cdgrs, gateway):
    options = ["--brand", "Inns", "--rating", 4, "--rating-count", 12, "--rating-scale", "1:5"]
    cdgrs("items", "put", "hotels", "inn", *options)
    with Client(gateway) as client:
        assert client.get_item("hotels", "inn").item.rating_scale.high == 5
        client.put_items("hotels", [Item(item_id="inn", rating=9)], update_fields="rating")
        assert client.get_item("hotels", "inn").item == Item(
            item_id="inn", brand="Inns", rating=9, rating_count=12, rating_scale=RatingScale(high=10)
        )


def test_what_json_stores_of_an_outside_source_is_in_a_restored_backup(own_cluster, start_cluster):
    item = {"itemId": "lodge", "brand": "Inns", "rating": 4.5, "ratingCount": 7}
    item |= {"provenance": "{}", "ratingScale": {"low": 1, "high": 5}}
    path = "/cdgrs.v1.ItemService/"
    for sent, status in ((item, 200), (item | {"ratingCount": -1}, 400)):
        reply = fetch(own_cluster.http_address, path + "PutItems", {"domain": "hotels", "items": [sent]})
        assert reply.status == status
    fresh = start_cluster()
    with Client(own_cluster.address) as old, Client(fresh.address) as new:
        new.restore([reply.part for reply in old.backup()])
    reply = fetch(fresh.http_address, path + "GetItem", {"domain": "hotels", "itemId": "lodge"})
    assert json.loads(reply.data)["item"].items() >= item.items()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"rating_count": -1}, "rating_count: must be from 0"),
        ({"rating": 11}, "rating: 11 is outside the scale 0:10"),
        ({"rating": float("nan")}, "rating: must be a number"),
        ({"rating": 6, "rating_scale": RatingScale(low=1, high=5)}, "rating: 6 is outside the scale 1:5"),
        ({"rating_scale": RatingScale(low=5, high=1)}, "rating_scale: low must be below high"),
        ({"brand": "x" * 501}, "brand: 501 characters"),
    ],
)
def test_a_bad_field_is_named_and_nothing_is_stored(gateway, fields, problem):
    with Client(gateway) as client:
        with pytest.raises(CdgrsError, match=rf"items\[1\]\.{problem}"):
            client.put_items("hotels", [Item(item_id="good"), Item(item_id="bad", **fields)])
        with pytest.raises(CdgrsError, match="no item"):
            client.get_item("hotels", "good")
