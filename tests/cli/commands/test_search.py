"""The commands that search."""

import pytest

from cdgrs.client import Client, Item


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    address = start_module_cluster(["restaurants"]).address
    places = [("Café Wok", "thai", 5), ("Luigi", "pizza", 10), ("Mario", "pizza", 20), ("Peach", "pizza", 30)]
    with Client(address) as client:
        client.put_items("restaurants", (Item(item_id=n[0], name=n, tags=[t], price=p) for n, t, p in places))
    return address


def test_a_list_says_what_matches_and_when_nothing_does(cdgrs):
    lines = cdgrs("recommend", "restaurants", "ann", "--search", "piza rooftop").out.splitlines()
    assert ["pizza" in line for line in lines[1:5]] == [True, True, True, False]
    assert "Matches of the search: 3; none has rooftop" in lines
    assert "Nothing that passes" in cdgrs("recommend", "restaurants", "ann", "--search", "rooftop").out


def test_items_are_found_by_name_tag_and_likeness(cdgrs):
    assert "Café Wok" in cdgrs("items", "search", "restaurants", "cafe", "wko").out
    assert "no item" in cdgrs("items", "search", "restaurants", "zzzzzz").err
    assert cdgrs("items", "tags", "restaurants").out.split()[2:] == ["pizza", "3", "thai", "1"]
    similar = cdgrs("items", "similar", "restaurants", "L", "--max-price", 25, "--json").json["items"]
    assert [each["item"]["name"] for each in similar] == ["Mario"]
