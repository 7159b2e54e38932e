"""`import places` and `demo --places`, and what a newer extract does to a catalogue."""

import re
import subprocess
import sys

import pytest

from cdgrs.client import Client, Item
from tests.cli.places.maps import building, cafe, collection, feature, node, write_osm

CAFES = [cafe(number) for number in range(1, 7)]
FAR_NORTH = 2_000


@pytest.fixture(scope="module")
def gateway(start_module_cluster):
    return start_module_cluster(["restaurants", "hotels"]).address


@pytest.fixture
def api(gateway):
    """Afterwards each item is blank and shown, as if no import had written it."""
    with Client(gateway) as client:
        yield client
        for domain in ("restaurants", "hotels"):
            items = client.list_items(domain, show_deleted=True).items
            if items:
                client.put_items(domain, [Item(item_id=item.item_id, hidden=False) for item in items])


@pytest.fixture
def load(cdgrs, api, tmp_path):
    def load(things, *options, status=0):
        return cdgrs(
            "import", "places", write_osm(tmp_path / "town.osm.pbf", *things), *options, status=status
        )

    return load


def shown(api, domain="restaurants"):
    return {item.item_id for item in api.list_items(domain).items if item.name and not item.hidden}


def nodes(*numbers):
    return {f"node/{number}" for number in numbers}


def test_places_are_stored_and_the_rest_is_reported(load, api):
    things = [
        cafe(1, opening_hours="Mo-Su 10:00-22:00; PH off", brand="Chain"),
        cafe(2, opening_hours="in summer"),
        cafe(3, disused="yes"),
        cafe(4, opening_hours="Su off"),
        node(5, amenity="bench"),
    ]
    assert "Nothing was stored" in load(things, "--dry-run").out and not shown(api)
    report = load(things).err
    for part in (
        "1 closed down: Cafe 3",
        "amenity=bench",
        '(node/2) has "in summer"',
        "OpenStreetMap contrib",
    ):
        assert part in report
    assert api.get_item("restaurants", "node/1").item.brand == "Chain"
    for moment, numbers in {
        "2027-12-07T12:00": (1, 2, 4),
        "2027-12-06T12:00": (2, 4),
    }.items():  # A Finnish holiday.
        answer = api.recommend(
            "restaurants", ["a"], open_at=moment, keep_unknown=True, shortlist_item_ids=shown(api)
        )
        assert {entry.item_id for entry in answer.recommendations} == nodes(*numbers)
    assert "0 new, 0 updated, 3 unchanged" in load(things).out


def test_a_newer_extract_changes_what_the_map_changed_and_keeps_what_the_user_did(load, api):
    load([cafe(1, opening_hours="24/7", cuisine="tea;cake", **{"diet:vegan": "yes"}), cafe(2)])
    own = Item(item_id="node/1", price=9, description="Ours", hidden=True, name="Corrected")
    own.tags[:] = ["cafe", "tea", "vegan", "vegetarian", "cosy"]
    api.put_items("restaurants", [own], update_fields=["price", "description", "hidden", "name", "tags"])
    api.delete_item("restaurants", "node/2")
    load([cafe(1, north=3, cuisine="tea;cake;pie"), cafe(2, name="Renamed")])
    item = api.get_item("restaurants", "node/1").item
    assert (item.name, item.price, item.description, item.hidden) == ("Corrected", 9, "Ours", True)
    assert (item.hours, item.tags, item.position.latitude) == ("", ["cafe", "tea", "pie", "cosy"], 60.173)
    assert not shown(api)


def test_places_that_have_gone_are_hidden_on_request_and_come_back(load, api, cdgrs, tmp_path):
    load([*CAFES, cafe(7, FAR_NORTH)])
    api.put_items("restaurants", [Item(item_id="own", name="Own")])
    api.hide_item("restaurants", "node/5")
    assert "--hide-gone" in load(CAFES[:4]).err and "node/6" in shown(api)
    assert "1 hidden" in load(CAFES[:4], "--hide-gone").out
    assert shown(api) == nodes(1, 2, 3, 4, 7) | {"own"}
    cdgrs("export", "items", copy := tmp_path / "copy.csv")
    api.put_items("restaurants", [Item(item_id="node/6")])
    cdgrs("import", "items", copy)
    assert "1 back" in load(CAFES).out
    assert shown(api) == nodes(1, 2, 3, 4, 6, 7) | {"own"}


def test_a_named_source_hides_only_its_own_places(load, api):
    load(CAFES[:3], "--source", "east")
    load(CAFES[3:], "--source", "west", "--hide-gone")
    load(CAFES[:2], "--source", "east", "--hide-gone")
    assert shown(api) == nodes(1, 2, 4, 5, 6)


def test_a_place_that_the_map_calls_closed_or_something_else_is_hidden_unasked(load, api):
    load(CAFES[:3])
    load([cafe(1), node(2, **{"disused:amenity": "cafe"}), node(3, tourism="hotel", name="Inn")])
    assert (shown(api), shown(api, "hotels")) == (nodes(1), nodes(3))


def test_a_point_that_is_redrawn_as_a_building_keeps_its_id(load, api):
    load([cafe(1)])
    for _ in range(2):
        load(building(9, 1, amenity="cafe", name="Cafe 1", opening_hours="24/7"), "--hide-gone")
        assert shown(api) == nodes(1)
    assert api.get_item("restaurants", "node/1").item.hours == "24/7"


def test_an_extract_cut_at_any_byte_hides_nothing(load, api, cdgrs, tmp_path, saved):
    load([*CAFES, *building(8, 30, amenity="cafe", name="Hall")])
    whole, before = (tmp_path / "town.osm.pbf").read_bytes(), api.list_items("restaurants")
    between_blocks = [found.start() - 6 for found in re.finditer(b"OSMData", whole)]
    assert len(between_blocks) == 2
    for end in (*between_blocks, *range(0, len(whole), 29)):
        cdgrs("import", "places", saved(whole[:end], "cut.osm.pbf"), "--hide-gone", status=1)
    assert api.list_items("restaurants") == before


def test_most_of_a_domain_is_hidden_only_when_that_is_allowed(load, api):
    load(CAFES)
    assert "--max-removed 84" in load(CAFES[:1], "--hide-gone", status=1).err
    load(CAFES[:1], "--hide-gone", "--max-removed", 84)
    assert shown(api) == nodes(1)


def test_a_cluster_that_lacks_a_domain_takes_the_others_only_by_choice(load, api):
    things = [cafe(1), node(2, shop="books", name="Books")]
    assert "places for shopping, but the cluster has only" in load(things, status=1).err
    assert not shown(api)
    load(things, "--domain", "restaurants")
    assert shown(api) == nodes(1)


def test_a_second_file_that_numbers_its_features_alike_replaces_nothing(cdgrs, api, saved):
    cdgrs("import", "places", saved(collection(feature({"amenity": "cafe", "name": "Here"}, id=1))))
    other = saved(collection(feature({"amenity": "cafe", "name": "There"}, [1, 1], id=1)))
    assert 'would replace "Here"' in cdgrs("import", "places", other, status=1).err


def test_saved_places_go_to_the_named_domain_and_unread_ratings_are_pointed_out(cdgrs, api, saved):
    file = saved(collection(feature({"location": {"name": "Inn"}, "rating": 4}, id="inn")))
    assert "--domain" in cdgrs("import", "places", file, status=1).err
    assert "Ignored properties: rating" in cdgrs("import", "places", file, "--domain", "hotels").err
    assert shown(api, "hotels") == {"inn"}


def test_the_demo_gives_each_newcomer_something_that_is_open(tmp_path):
    cuisines = ["sushi", "pizza", "indian", "greek"]
    places = [
        cafe(n, n / 5, amenity="restaurant", cuisine=cuisines[n % 4], opening_hours="24/7" if n > 4 else "Mo")
        for n in range(1, 21)
    ]
    command = [sys.executable, "-m", "cdgrs_cli", "demo", "--port=0", "--http-port=0", "--exit", "--places"]
    done = subprocess.run(
        [*command, write_osm(tmp_path / "town.osm", *places)], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert set(re.findall(r" likes (\w+)", done.stdout)) >= set(cuisines)
    listed = [int(number) for number in re.findall(r"^\d +node/(\d+)", done.stdout, re.MULTILINE)]
    assert len(listed) == 8 and min(listed) > 4
    assert {number % 4 for number in listed} == {0, 1, 2, 3}
