"""Every format gives the same places, and a broken file gives none."""

import gzip
import json
import random

import pytest

from cdgrs.errors import CdgrsError
from cdgrs_cli.places.mapping import read_mapping
from cdgrs_cli.places.reading import read_extract
from cdgrs_cli.places.twins import gather_twins, merged
from tests.cli.places.maps import building, cafe, collection, feature, relation, write_osm, write_overture

CAFE = {"amenity": "cafe", "name": "Åbo"}
SQUARE = [[[24.93, 60.16], [24.95, 60.16], [24.95, 60.18, 7], [24.93, 60.16]]]
TOWN = [
    cafe(1),
    *building(2, 10, tourism="hotel", name="Inn"),
    *building(3, 20),
    *building(4, 22),
    relation(5, [3, 4, 99], type="multipolygon", leisure="park", name="Park"),
    relation(6, [3], type="route", amenity="pub", name="Tram"),
]


def read(path, **options):
    mapping = read_mapping(None)
    with read_extract(path, mapping, **options) as extract:
        named = (one for domain in mapping.domains for one in extract.register.namesakes(domain))
        return [merged(twins) for namesakes in named for twins in gather_twins(namesakes)]


def outline(path):
    return [(place.item_id, place.name, *place.box.centre) for place in read(path)]


@pytest.mark.parametrize("suffix", ["osm.pbf", "osm", "osm.gz", "osm.bz2", "opl"])
def test_an_extract_gives_points_buildings_and_areas_that_its_edge_cuts(tmp_path, suffix):
    assert outline(write_osm(tmp_path / f"town.{suffix}", *TOWN)) == [
        ("node/1", "Cafe 1", 60.171, 24.94),
        ("way/2", "Inn", 60.18, 24.94),
        ("relation/5", "Park", 60.191, 24.94),
    ]


@pytest.mark.parametrize("sign", ["", "-"])
def test_a_way_may_stand_before_its_nodes_and_be_new_in_an_editor(saved, sign):
    tags = '<tag k="shop" v="toys"/><tag k="name" v="T"/>'
    way = f'<way id="1"><nd ref="{sign}9"/><nd ref="{sign}2"/>{tags}</way>'
    nodes = f'<node id="{sign}9" lat="1" lon="3"/><node id="{sign}2" lat="2" lon="4"/>'
    assert outline(saved(f'<osm version="0.6">{way}{nodes}</osm>', "export")) == [("way/1", "T", 1.5, 3.5)]


def test_a_point_and_its_building_are_one_place_and_branches_are_not(tmp_path):
    hall = building(7, 1, amenity="cafe", name="CAFÉ", opening_hours="24/7", wheelchair="yes")
    first, second = read(write_osm(tmp_path / "a.osm", cafe(1, name="Cafe"), cafe(2, name="Cafe"), *hall))
    assert (first.item_id, first.hours, first.tags) == ("node/1", "24/7", ["cafe", "wheelchair"])
    assert (second.item_id, second.hours) == ("node/2", "")


@pytest.mark.parametrize(
    "record",
    [
        feature(CAFE | {"@id": "way/12"}, SQUARE, "Polygon", id="way/12"),
        feature(CAFE, [SQUARE], "MultiPolygon", id="a24"),
        feature(CAFE | {"@type": "way", "@id": 12}, ["24.94", "60.17"]),
        feature({"type": "way", "id": 12, "tags": CAFE}),
        feature({"osm_id": None, "osm_way_id": "12", "name": "Åbo", "other_tags": '"amenity"=>"cafe"'}),
        {"type": "way", "id": 12, "center": {"lat": 60.17, "lon": 24.94}, "tags": CAFE},
    ],
)
def test_an_export_of_openstreetmap_keeps_the_extracts_id(saved, record):
    assert outline(saved(collection(record))) == [("way/12", "Åbo", 60.17, 24.94)]


def test_geojson_is_read_however_its_features_are_joined(saved):
    features = [feature(CAFE, id="r"), feature(CAFE | {"name": "B", "id": "n1"})]
    lines = [json.dumps(one) for one in features]
    for content in (
        "\ufeff" + collection(*features),
        json.dumps(features, indent=2),
        "\r\n".join(lines),
        "".join(f"\x1e{line}\n" for line in lines),
        gzip.compress(collection(*features).encode()),
    ):
        assert [place.item_id for place in read(saved(content))] == ["r", "n1"]


def test_an_id_that_is_missing_or_a_row_number_does_not_depend_on_the_order(saved):
    one, other = CAFE, CAFE | {"name": "B"}
    numbered = outline(saved(collection(feature(one, id="0"), feature(other, id="1"))))
    assert outline(saved(collection(feature(other), feature(one)))) == numbered


def test_an_area_across_the_date_line_lies_on_it(saved):
    [place] = read(saved(collection(feature(CAFE, [[179.9, -17], [-179.7, -17]], "LineString"))))
    assert place.box.centre == (-17, -179.9)


@pytest.mark.parametrize("geometry", ["ST_AsWKB(point::GEOMETRY)", "point::GEOMETRY", "NULL::BLOB"])
@pytest.mark.parametrize("taxonomy", [True, False])
def test_overtures_open_and_likely_places_are_read(tmp_path, geometry, taxonomy):
    sushi = ["food_and_drink", "restaurant", "sushi_restaurant"]
    rows = [
        ("a", "Satama", sushi, 0.9, "open"),
        ("b", "Shut", sushi, 0.9, "permanently_closed"),
        ("c", "Rumour", sushi, 0.05, None),
        ("d", "Dentist", ["health_care", "dentist"], 0.9, None),
    ]
    path = write_overture(tmp_path / "a.parquet", rows, geometry, taxonomy).rename(tmp_path / "[*].parquet")
    [place] = read(path)
    assert (place.item_id, place.source, place.name, place.brand) == ("a", "overture", "Satama", "Chain")
    assert (place.box.centre, place.description) == ((60.17, 24.94), "Harbour")
    assert place.tags[:3] == ["restaurant", "sushi", "thai"]


@pytest.mark.parametrize(
    "columns",
    [
        {"names.primary": "Satama", "categories.primary": "sushi_restaurant", "brand.names.primary": "Chain"},
        {"name": "Satama", "categories": '{"primary": "sushi_restaurant"}', "brand": "Chain"},
        {"name": "Satama", "basic_category": "sushi_restaurant", "brand": "Chain"},
    ],
)
def test_overtures_places_are_read_after_a_query_has_flattened_them(saved, columns):
    [place] = read(saved(collection(feature(columns))))
    assert (place.source, place.name, place.brand) == ("overture", "Satama", "Chain")
    assert place.tags[:2] == ["restaurant", "sushi"]


def test_a_list_without_kinds_goes_whole_into_the_domain_that_is_named(saved):
    named = [feature({"location": {"name": "A"}}), feature({"Title": "B", "cuisine": "thai"}), feature({})]
    places = read(saved(collection(*named)), domain="hotels")
    assert [(place.domain, place.name) for place in places] == [("hotels", "A"), ("hotels", "B")]
    with pytest.raises(CdgrsError, match="--domain"):
        read(saved(collection(*named)))


def test_features_without_a_kind_are_no_places_beside_those_that_have_one(saved):
    street, bank = feature({"name": "High Street"}), feature({"name": "Bank", "amenity": "bank"})
    assert not read(saved(collection(street, bank)), domain="hotels")
    assert not read(saved(collection()))


def test_a_file_cut_anywhere_is_refused_unless_that_is_between_blocks(tmp_path, saved):
    files = [write_osm(tmp_path / f"town.{suffix}", *TOWN) for suffix in ("osm", "osm.gz", "osm.bz2", "pbf")]
    files.append(saved(collection(feature(CAFE), feature(CAFE)), "town.geojson"))
    files.append(write_overture(tmp_path / "town.parquet", [("a", "A", ["cafe"], 1, None)]))
    draw = random.Random(0)
    for path in files:
        whole = path.read_bytes().rstrip()
        for end in (len(whole) - 1, *draw.sample(range(len(whole) - 20, len(whole)), 3), len(whole) // 3):
            with pytest.raises(CdgrsError, match=r"cut off.*nothing was stored"):
                read(saved(whole[:end], f"cut-{path.name}"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (collection(feature(CAFE, [60, 124])), r'feature 1 \("Åbo"\): latitude 124.* not on the Earth'),
        (collection(feature(CAFE, [385_000, 6_672_000])), "in metres, convert it"),
        (collection(feature(CAFE, ["N/A", 60])), "not numbers"),
        (collection(feature(CAFE, id="a"), feature(CAFE, [1, 1], id="a")), 'feature 2.*id "a"'),
        (collection(feature(CAFE, id="a\n\tb")), "control character"),
        (
            '<osm version="0.6"><node id="1" lat="95" lon="1"><tag k="shop" v="toys"/></node></osm>',
            "node/1.*Earth",
        ),
        ('<osmChange version="0.6"><delete/></osmChange>', "changes or history"),
        ('[{"name": "A"}]', "import items"),
        ("id,name\n1,A\n", "import items"),
        ("", "it is empty"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(saved, content, cause):
    with pytest.raises(CdgrsError, match=cause):
        read(saved(content))


def test_bad_places_can_be_skipped(saved):
    path = saved(collection(feature(CAFE, [200, 0]), feature(CAFE, id="good")))
    assert [place.item_id for place in read(path, skip_bad=True)] == ["good"]
